#include "daemon/session/rewind.hpp"

#include <array>

#include "tests/unit/world.hpp"

namespace reprise {
namespace {

ObservedSkill seen_at(Timestamp time, const std::string& path, const std::string& body) {
  return {{.copy = {.name = "a", .path = path, .body = body, .observed = Observed()},
           .first_given = time,
           .last_given = time}};
}

std::string bodies_in(const SessionState& state) {
  std::string bodies;
  for (const LoadedSkill& skill : state.work.skills) bodies += skill.copy.body + " ";
  return bodies;
}

TEST_CASE("a rewind leaves each skill with the text that it had before the undone turns") {
  SessionState state = observe({}, seen_at(10, "/a", "first"));
  state = observe(state, seen_at(20, "/a", "second"));
  state = observe(state, seen_at(30, "/b", "other"));
  struct Row {
    UndoneTurns undone;
    std::string_view bodies;
  };
  for (const Row& row : std::to_array<Row>({
           {{30, 40}, "second other "},
           {{20, 40}, "second "},
           {{10, 40}, "first "},
           {{10, 25}, "first other "},
           {{0, 40}, ""},
       })) {
    CAPTURE(row.undone.after);
    CHECK(bodies_in(rewind_skills(state, row.undone)) == row.bodies);
  }
}

TEST_CASE("a pin from an undone turn is owed again, and a suggestion is not") {
  SessionState state;
  const auto issue = [&](Kind kind, Timestamp time) {
    state.context.injections.push_back(
        {.injection = {.kind = kind}, .state = InjectionState::issued, .changed = time});
  };
  issue(Kind::pins, 10);
  issue(Kind::pins, 20);
  issue(Kind::suggestion, 20);
  const auto injections = rewind_injections(state, {15, 25}).context.injections;
  CHECK(injections[0].state == InjectionState::issued);
  CHECK(injections[1].state == InjectionState::owed);
  CHECK(injections[2].state == InjectionState::dropped);
}

TEST_CASE("a rewound task keeps what was done before the undone turns, and since") {
  const Task task = rewind_task({.files = {"before.c"}}, {.files = {"before.c", "undone.c"}},
                                {.files = {"before.c", "undone.c", "since.c"}});
  CHECK(task.files == std::vector<std::string>{"before.c", "since.c"});
}

TEST_CASE("one text under two paths is one skill, and two namesakes are two") {
  const SessionState state = observe({}, seen_at(10, "/a", "same"));
  CHECK(bodies_in(observe(state, seen_at(20, "/b", "same"))) == "same ");
  CHECK(bodies_in(observe(state, seen_at(20, "/b", "other"))) == "same other ");
}

TEST_CASE("a load that shows only after the compaction that followed it is due") {
  const SessionState compacted{.session = {.compacted_at = 15}};
  CHECK(observe(compacted, seen_at(10, "/a", "x")).context.skill("/a").state == SkillState::due);
  CHECK(observe(compacted, seen_at(20, "/a", "x")).context.skill("/a").state == SkillState::loaded);
}

}  // namespace
}  // namespace reprise
