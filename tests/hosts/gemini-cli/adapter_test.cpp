#include "client/hosts/gemini-cli/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded, "Gemini CLI: a load during invoke_agent is the subagent's") {
  CHECK(session.sightings() ==
        Lines{"skill audit", "output foreign", "skill deploy in a subagent"});
}

TEST_CASE_FIXTURE(Recorded,
                  "Gemini CLI: each request counts once, though a resume writes its row again") {
  CHECK(session.requests().size() == 13);
  CHECK(std::ranges::max(session.requests()) == 600'000);
}

TEST_CASE_FIXTURE(Recorded,
                  "Gemini CLI: the one compaction is found before the request that follows it") {
  CHECK(session.values("session.compacted", "/deliver") == Lines{"BeforeModel false"});
  CHECK(serialize_json(session.of("session.compacted").at(0).params).find("Rule 1") ==
        std::string::npos);
  CHECK(session.values("session.summary", "/text") ==
        Lines{"BeforeModel <state_snapshot>Summary: the work is half done.</state_snapshot>"});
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
  CHECK(session.words() ==
        Lines{"Wait for my go-ahead.", "Please go on.", "Please go on.", "Please go on."});
}

}  // namespace
}  // namespace reprise::hosts::gemini_cli
