#include "client/hosts/claude-code/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::claude_code {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded,
                  "Claude Code: a load is reported for the session or the subagent that made it") {
  CHECK(session.sightings() ==
        Lines{"skill audit", "output foreign", "skill deploy in a subagent"});
}

TEST_CASE_FIXTURE(Recorded, "Claude Code: each request counts once") {
  CHECK(session.requests().size() == 14);
  CHECK(std::ranges::max(session.requests()) == 190'000);
}

TEST_CASE_FIXTURE(Recorded, "Claude Code: a failed command is told from the others") {
  const Lines outcomes = session.values("session.activity", "/commands/0/failed");
  CHECK(std::ranges::count(outcomes, "PostToolUseFailure true") == 1);
  CHECK(std::ranges::count(outcomes, "PostToolUse false") == std::ssize(outcomes) - 1);
}

TEST_CASE_FIXTURE(Recorded,
                  "Claude Code: each start hook asks for its own part of a compaction's replay") {
  const Lines parts = session.values("session.compacted", "/part");
  CHECK(std::set(parts.begin(), parts.end()).size() == 12);
  CHECK(session.of("session.compacting").size() == 1);
  CHECK(session.of("session.confirm").size() == 1);
  CHECK(session.of("session.resumed").size() == 1);
}

TEST_CASE_FIXTURE(Recorded,
                  "Claude Code: no replay is printed where the summarizer would read it") {
  CHECK(session.outputs.front().second ==
        R"({"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"PAYLOAD"}})"
        "\n");
  for (const auto& [event, text] : session.outputs)
    CHECK((event != "PreCompact" || text.find("PAYLOAD") == std::string::npos));
}

TEST_CASE_FIXTURE(Recorded, "Claude Code: only what the user typed is reported as their words") {
  CHECK(session.words() ==
        Lines{"Wait for my go-ahead.", "Please go on.", "Please go on.", "Please go on."});
}

}  // namespace
}  // namespace reprise::hosts::claude_code
