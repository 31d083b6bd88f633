#include "client/hosts/claude-code/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::claude_code {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded,
                  "Claude Code: a load is reported for the session or the subagent that made it") {
  CHECK(session.events("instructions", "/name") == Lines{"audit", "deploy in a subagent"});
}

TEST_CASE_FIXTURE(Recorded, "Claude Code: each request counts once") {
  CHECK(session.requests().size() == 14);
  CHECK(std::ranges::max(session.requests()) == 190'000);
}

TEST_CASE_FIXTURE(Recorded, "Claude Code: a failed command is told from the others") {
  CHECK(session.events("tool_result", "/exit") == Lines{"PostToolUseFailure 3", "3"});
}

TEST_CASE_FIXTURE(Recorded,
                  "Claude Code: each start hook asks for its own part of a compaction's replay") {
  const Lines parts = session.values("session.events", "/part");
  CHECK(std::set(parts.begin(), parts.end()).size() == 12);
  CHECK(session.events("compaction_began", "/from_hook") == Lines{"PreCompact true"});
  CHECK(session.events("compaction_ended", "/id").size() == 1);
  CHECK(session.events("resumed", "/from_hook") == Lines{"SessionStart true"});
}

TEST_CASE_FIXTURE(Recorded, "Claude Code: every kind of row is known") {
  CHECK(session.events("row_skipped", "/kind").empty());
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
  // The first prompt's hook runs before there is a transcript. Its row has the same id.
  CHECK(session.events("user_message", "/text") == Lines{"UserPromptSubmit Wait for my go-ahead.",
                                                         "Wait for my go-ahead.", "Please go on.",
                                                         "Please go on.", "Please go on."});
}

}  // namespace
}  // namespace reprise::hosts::claude_code
