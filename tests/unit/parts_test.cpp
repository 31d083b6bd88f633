#include "daemon/session/parts.hpp"

#include <map>
#include <ostream>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "daemon/session/host_restores.hpp"
#include "daemon/session/markup.hpp"
#include "daemon/session/payload.hpp"

namespace reprise {
namespace {

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST_CASE("parts stay under the cap, close their own tags, and lose nothing") {
  for (const char* unit : {"A line of text.\n", "日本語😀\n\n", "one-long-line "}) {
    const std::string content = repeated(unit, 3000) + "End.";
    const std::vector<Injection> pieces =
        split_into_parts({make_injection(Kind::catalog, element(tag::catalog, "- a")),
                          make_injection(Kind::skill, element(tag::skill, content, "big"), "big")},
                         5000, 3);
    std::map<std::int64_t, std::int64_t> lengths;
    std::string joined;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      std::string_view text = pieces[i].text;
      lengths[pieces[i].part.value_or(0)] += utf16_length(text) + 2;
      if (i == 0) continue;
      CHECK(take_line(text) ==
            fmt::format("<skill name=\"big\" part=\"{} of {}\">", i, pieces.size() - 1));
      REQUIRE(text.ends_with("\n</skill>"));
      joined += text.substr(0, text.size() - (content.find('\n') == std::string::npos ? 9 : 8));
    }
    CHECK(trim(joined) == content);
    CHECK(lengths.begin()->first == 3);
    for (const auto& each : lengths) CHECK(each.second <= 5002);
  }
}

TEST_CASE("what a host is sure to restore ends at a line, and allows for what it adds") {
  SkillCopy skill{.folder = "/skills/a", .body = repeated("123456789\n", 3000)};
  CHECK(surely_within(skill, 20'000, profile_of("claude-code")) == 19'690);
  skill.crlf = true;
  CHECK(surely_within(skill, 20'000, profile_of("claude-code")) == 17'900);
  skill = {.folder = "/skills/a", .body = "$ARGUMENTS" + repeated("123456789\n", 3000)};
  CHECK(surely_within(skill, 20'000, profile_of("claude-code")) == 19'190);
}

TEST_CASE("a host forgets at a restart the skills that no compaction has restored") {
  SessionState state;
  const auto foreseen = [&] {
    state.context = {};
    return foresee_host_restores(state, profile_of("claude-code")).size();
  };
  state.work.add_skill({{.name = "early", .path = "/early", .body = "x"}, HostCopy::in_memory});
  CHECK(foreseen() == 1);
  state.work.add_skill({{.name = "late", .path = "/late", .body = "x"}, HostCopy::in_memory});
  state.work.host_restarted();
  CHECK(foreseen() == 1);
  CHECK(state.context.skill("/late").state == SkillState::due);
}

}  // namespace
}  // namespace reprise
