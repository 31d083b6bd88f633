#include "client/hosts/copilot/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::copilot {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: a load in a subagent's rows is the subagent's") {
  CHECK(session.events("instructions", "/name") == Lines{"audit", "deploy in a subagent"});
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: each request counts once, the summary's too") {
  CHECK(session.requests().size() == 15);
  CHECK(std::ranges::max(session.requests()) == 197'000);
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: a hook reports a compaction before its row does") {
  const std::string id = "10e653fa-03fe-4b4c-bd9f-de95fac78928";
  CHECK(session.events("compaction_ended", "/id") == Lines{"preToolUse " + id, id});
  CHECK(session.events("summarized", "/text") == Lines{"Summary: the work is half done."});
  CHECK(session.events("compaction_failed", "/reason").empty());
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: resumes and ends of turns are found in the transcript") {
  CHECK(session.events("resumed", "/type") == Lines{"resumed"});
  CHECK(session.events("turn_ended", "/by") ==
        Lines{"model", "model in a subagent", "model", "model", "model"});
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: a command's status is apart from its output") {
  CHECK(session.events("tool_result", "/exit") == Lines{"0", "3", "0", "0", "0", "0"});
  CHECK(std::ranges::count(session.events("tool_result", "/text"), "broken\n") == 1);
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: every kind of row is known") {
  CHECK(session.events("row_skipped", "/kind").empty());
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: a prompt keeps its text, and the payload follows it") {
  REQUIRE(session.outputs.size() > 10);
  for (const auto& [event, text] : session.outputs) {
    const json::value answer = parse_json(text);
    if (event == "preToolUse") {
      CHECK(answer == json::object{{"additionalContext", "PAYLOAD"}});
      continue;
    }
    const std::string_view prompt = text_of(member(answer, "modifiedTransformedPrompt"));
    CHECK(prompt.starts_with("<current_datetime>"));
    CHECK(prompt.ends_with(".\n\n<system_reminder>\nPAYLOAD\n</system_reminder>"));
  }
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: only what the user typed is reported as their words") {
  CHECK(session.events("user_message", "/text") ==
        Lines{"Wait for my go-ahead.", "Please go on.", "Please go on.", "Please go on."});
}

}  // namespace
}  // namespace reprise::hosts::copilot
