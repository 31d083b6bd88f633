#include "client/hosts/copilot/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::copilot {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: a load in a subagent's rows is the subagent's") {
  CHECK(session.sightings() ==
        Lines{"skill audit", "output foreign", "skill deploy in a subagent"});
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: each request counts once, the summary's too") {
  CHECK(session.requests().size() == 15);
  CHECK(std::ranges::max(session.requests()) == 197'000);
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: a compaction is reported once, before it has ended") {
  CHECK(session.values("session.compacted", "/deliver") == Lines{"preToolUse false"});
  CHECK(session.values("session.compacted", "/kept/0/name") == Lines{"preToolUse audit"});
  const auto summary = std::ranges::find(session.facts, "session.summary", &ReportedFact::method);
  REQUIRE(summary != session.facts.end());
  CHECK(member(summary->params, "text") == "Summary: the work is half done.");
  CHECK(std::ranges::find(session.facts, "session.compacted", &ReportedFact::method) < summary);
  CHECK(session.of(ReportCompactionFailed::method).empty());
}

TEST_CASE_FIXTURE(Recorded, "Copilot CLI: a resume is found in the transcript") {
  CHECK(session.of(ReportResumed::method).size() == 1);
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
  CHECK(session.words() ==
        Lines{"Wait for my go-ahead.", "Please go on.", "Please go on.", "Please go on."});
}

}  // namespace
}  // namespace reprise::hosts::copilot
