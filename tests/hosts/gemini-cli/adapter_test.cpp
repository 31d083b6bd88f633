#include "client/hosts/gemini-cli/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded, "Gemini CLI: a load during invoke_agent is the subagent's") {
  CHECK(session.events("instructions", "/name") == Lines{"audit", "deploy in a subagent"});
}

TEST_CASE_FIXTURE(Recorded,
                  "Gemini CLI: each request counts once, though a resume writes its row again") {
  CHECK(session.requests().size() == 15);
  CHECK(std::ranges::max(session.requests()) == 600'000);
}

TEST_CASE_FIXTURE(Recorded, "Gemini CLI: the one compaction is found, with what it kept") {
  const Lines kept = session.events("compaction_ended", "/kept");
  REQUIRE(kept.size() == 1);
  CHECK(kept.front().find("filler 3") != std::string::npos);
  CHECK(kept.front().find("Rule 1") == std::string::npos);
  CHECK(session.events("summarized", "/text") ==
        Lines{"<state_snapshot>Summary: the work is half done.</state_snapshot>"});
}

TEST_CASE_FIXTURE(Recorded, "Gemini CLI: the transcript alone shows the turns and the resume") {
  CHECK(session.events("turn_ended", "/by") == Lines(4, "model"));
  CHECK(session.events("resumed", "/type") == Lines{"resumed"});
  CHECK(session.events("tool_result", "/exit") == Lines{"3"});
  CHECK(session.events("tool_call", "/id").size() == 11);
  CHECK(session.events("subagent_changed", "/subagent/conclusion") == Lines{"Finished."});
  CHECK(session.events("row_skipped", "/kind").empty());
}

TEST_CASE_FIXTURE(Recorded, "Gemini CLI: the payload ends the first message of each request") {
  REQUIRE(session.outputs.size() > 10);
  for (const auto& [event, text] : session.outputs) {
    const json::value messages =
        member(parse_json(text), "hookSpecificOutput", "llm_request", "messages");
    CHECK(text_of(member(messages.at(0), "content")).ends_with("\n\nPAYLOAD"));
  }
}

TEST_CASE_FIXTURE(Recorded, "Gemini CLI: only what the user typed is reported as their words") {
  CHECK(session.events("user_message", "/text") ==
        Lines{"Wait for my go-ahead.", "Please go on.", "Please go on.", "Please go on."});
}

}  // namespace
}  // namespace reprise::hosts::gemini_cli
