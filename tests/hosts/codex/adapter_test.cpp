#include "client/hosts/codex/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::codex {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded,
                  "Codex: a call is reported for the session or the subagent that made it") {
  Lines reads = session.events("tool_call", "/arguments/cmd");
  std::erase_if(reads, [](const std::string& line) { return !line.starts_with("cat "); });
  CHECK(reads == Lines{"cat /sandbox/home/project/.agents/skills/audit/SKILL.md",
                       "cat .opencode/skills/foreign/SKILL.md",
                       "cat /sandbox/home/project/.agents/skills/deploy/SKILL.md in a subagent"});
}

TEST_CASE_FIXTURE(Recorded, "Codex: a request counts once, though two rows report it") {
  CHECK(session.requests().size() == 15);
  CHECK(std::ranges::max(session.requests()) == 150'000);
}

TEST_CASE_FIXTURE(Recorded, "Codex: a command's exit status comes from the transcript") {
  CHECK(session.events("tool_result", "/exit") ==
        Lines{"0", "0", "3", "0 in a subagent", "0", "0", "0"});
}

TEST_CASE_FIXTURE(
    Recorded,
    "Codex: a compaction is reported once, and its replay waits for a hook that can inject") {
  CHECK(session.events("compaction_ended", "/type") == Lines{"compaction_ended"});
  CHECK(session.events("summarized", "/text").size() == 1);
  for (const auto& [event, text] : session.outputs) CHECK(event != "PostCompact");
}

TEST_CASE_FIXTURE(Recorded, "Codex: only what the user typed is reported as their words") {
  CHECK(session.events("user_message", "/text") ==
        Lines{"Wait for my go-ahead.", "Please go on.", "Please go on.", "Please go on."});
}

TEST_CASE_FIXTURE(Recorded, "Codex: every kind of row is known") {
  CHECK(session.events("row_skipped", "/kind").empty());
}

}  // namespace
}  // namespace reprise::hosts::codex
