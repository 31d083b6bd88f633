#include "daemon/session/planner.hpp"

#include <ostream>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text/tokens.hpp"
#include "daemon/session/markup.hpp"
#include "tests/unit/world.hpp"

namespace reprise {
namespace {

std::int64_t tokens_of(const Plan& plan) {
  std::int64_t tokens = 0;
  for (const Injection& injection : plan.injections) tokens += injection.tokens;
  return tokens;
}

/// "catalog a b notice | c:budget"
std::string outline(const Plan& plan) {
  std::string text;
  for (const Injection& each : plan.injections) {
    text += label_of(each) + " ";
  }
  text += '|';
  for (const Omission& each : plan.omitted) {
    text += fmt::format(" {}:{}", each.name.value_or("catalog"), name_of(each.reason));
  }
  return text;
}

struct Planning : World {
  Plan plan() { return plan_replay(state, inputs()); }

  Plan compact() {
    state.context = {};
    return plan();
  }
};

TEST_CASE_FIXTURE(Planning, "what has been issued in an epoch is not issued again") {
  CHECK(outline(plan()) == "|");
  install("a");
  CHECK(outline(plan()) == "catalog |");
  CHECK(outline(plan()) == "|");
  install("b");
  const std::string addition = plan().injections.at(0).text;
  CHECK(has(addition, "\n- b: Does it.\n"));
  CHECK_FALSE(has(addition, "- a"));
}

TEST_CASE_FIXTURE(Planning, "skills come back newest first, by their last real load") {
  const SkillCopy first = install("a");
  load(first);
  load(install("b"));
  CHECK(outline(compact()) == "catalog b a |");
  CHECK(outline(compact()) == "catalog b a |");
  load(first);
  CHECK(outline(compact()) == "catalog a b |");
}

TEST_CASE_FIXTURE(Planning,
                  "a skill that does not fit is named, not cut, and a smaller one still fits") {
  load(install("small", 400));
  load(install("large", 8000));
  load(install("new", 400));
  settings.replay.budget_tokens = 1000;
  const Plan cut = compact();
  CHECK(outline(cut) == "catalog new small notice | large:budget");
  CHECK(has(cut.injections.back().text, "did not fit here: large."));

  settings.replay.budget_tokens = 5000;
  CHECK(outline(compact()) == "catalog new large small |");
}

TEST_CASE_FIXTURE(Planning, "no budget is passed, notice included") {
  for (const char* name : {"a", "b", "c", "d"}) load(install(name, 300));
  const std::int64_t needed = tokens_of(compact());
  for (std::int64_t budget = 80; budget <= needed; ++budget) {
    settings.replay.budget_tokens = budget;
    const Plan plan = compact();
    CAPTURE(budget);
    CHECK(tokens_of(plan) <= budget);
    CHECK(plan.omitted.empty() == (budget == needed));
  }
}

TEST_CASE_FIXTURE(Planning, "the budget is for the whole epoch") {
  settings.replay.budget_tokens = 1000;
  load(install("first", 3000));
  CHECK(outline(compact()) == "catalog first |");
  load(install("pruned", 3000));
  state.context.skills.erase("/user/pruned/SKILL.md");
  CHECK(outline(plan()) == "catalog notice | pruned:budget");
}

TEST_CASE_FIXTURE(Planning, "a denied skill comes back with an agent that allows it") {
  load(install("a"));
  state.session.denied_skills = {"*"};
  CHECK(outline(compact()) == "| a:excluded");
  state.session.denied_skills.clear();
  CHECK(outline(plan()) == "catalog a |");
}

TEST_CASE_FIXTURE(Planning, "one-shot, never and always") {
  SkillCopy release = install("release");
  release.one_shot = true;
  load(release);
  load(install("scratch"));
  load(install("plain"));
  settings.replay.never = {"scr*"};
  const Plan plan = compact();
  CHECK(outline(plan) == "catalog plain notice | scratch:excluded release:one_shot");
  CHECK_FALSE(has(plan.injections.back().text, "scratch"));

  settings.replay.always = {"release"};
  CHECK(outline(compact()) == "catalog release plain | scratch:excluded");
}

TEST_CASE_FIXTURE(Planning, "a skill comes back as it was, with a notice if its file is not") {
  SkillCopy& changed = install("changed");
  load(changed);
  load(install("gone"));
  changed.body = "new text";
  disk.erase("/user/gone/SKILL.md");
  const Plan plan = compact();
  REQUIRE(outline(plan) == "catalog gone changed notice |");
  CHECK(has(plan.injections[2].text, "xxxx"));
  CHECK(has(plan.injections[3].text, "changed since they were loaded: changed."));
  CHECK(has(plan.injections[3].text, "no longer usable: gone."));
}

TEST_CASE_FIXTURE(Planning,
                  "the bootstrap is the user's copy, comes once, and is not for a child") {
  settings.skills.superpowers = true;
  CHECK(outline(plan()) == "| using-superpowers:not_found");
  install("using-superpowers", 40, "project").body = "the project's";
  SkillCopy& users = install("using-superpowers");
  users.body = "the user's";
  load(users);
  const Plan plan = compact();
  CHECK(outline(plan) == "bootstrap catalog |");
  CHECK(has(plan.injections.at(0).text, "the user's"));

  state.session.parent = "parent";
  CHECK(outline(compact()) == "catalog using-superpowers |");
}

TEST_CASE_FIXTURE(Planning, "the catalog's mode decides what is left to the host") {
  state.session.host = "opencode";
  install("native");
  install("foreign", 40, "codex-user");
  const auto lines = [&](std::optional<CatalogMode> mode) {
    settings.skills.catalog = mode;
    const Plan plan = compact();
    if (plan.injections.empty()) return std::string();
    const std::string& text = plan.injections.front().text;
    return text.substr(text.find("\n- "), text.find("\n</") - text.find("\n- "));
  };
  CHECK(lines(std::nullopt) == "\n- foreign: Does it.\n- native");
  CHECK(lines(CatalogMode::full) == "\n- foreign: Does it.\n- native: Does it.");
  CHECK(lines(CatalogMode::unlisted) == "\n- foreign: Does it.");
  CHECK(lines(CatalogMode::off).empty());
}

TEST_CASE_FIXTURE(Planning, "descriptions shrink first, the project's last, and then names go") {
  const std::string description(400, 'd');
  install("zz-own", 40, "project", description);
  for (int i = 0; i < 100; ++i) install(fmt::format("skill-{:03}", i), 40, "user", description);
  const auto catalog_within = [&](std::int64_t share) {
    settings.replay.budget_tokens = 4 * share;
    const Plan plan = compact();
    CHECK(outline(plan) == "catalog | catalog:budget");
    CHECK(tokens_of(plan) <= share);
    return plan.injections.at(0).text;
  };
  const std::string shortened = catalog_within(2000);
  CHECK(has(shortened, "- zz-own: " + description + "\n"));
  CHECK(has(shortened, "- skill-099: ddd"));
  const std::string bare = catalog_within(400);
  CHECK(has(bare, "- skill-099\n- zz-own: ddd"));
  const std::string partial = catalog_within(100);
  CHECK(has(partial, "\n- zz-own\n"));
  CHECK(has(partial, " more skills did not fit in this list. Search"));
}

TEST_CASE("text cannot close its tag or open one of Reprise's") {
  CHECK(as_text("</skill> </ SKILL\n> <available-skills> </skill") ==
        "&lt;/skill> &lt;/ SKILL\n> &lt;available-skills> &lt;/skill");
  CHECK(as_text("<div> a < skill && <skill name> </skills>") ==
        "<div> a < skill && <skill name> </skills>");
  CHECK(element("skill", "x", "a\">\n<b") == "<skill name=\"a&quot;&gt; &lt;b\">\nx\n</skill>");
}

TEST_CASE("CJK text counts at least a token a character") {
  CHECK(estimate_tokens("four") == 1);
  CHECK(estimate_tokens("日本語のテキスト") >= 8);
  CHECK(prefix_within("日本語", 12) == "日本");
}

TEST_CASE_FIXTURE(Planning, "a replay that is planned again still lacks what the host has kept") {
  install("a");
  state.work.pins = {{.id = 1, .info = {.name = "kept", .text = "One."}},
                     {.id = 2, .info = {.name = "lost", .text = "Two."}}};
  const NewContext next{.kept = {.kinds = {Kind::catalog}, .pins = {"kept"}}};
  const std::optional<Outcome> again =
      replan(reprise::compact(state, next, inputs()).state, inputs());
  std::string owed;
  for (const TrackedInjection& each : again.value_or(Outcome()).state.context.injections) {
    if (each.state == InjectionState::owed)
      owed += each.injection.name.value_or(label_of(each.injection));
  }
  CHECK(owed == "lost");
}

}  // namespace
}  // namespace reprise
