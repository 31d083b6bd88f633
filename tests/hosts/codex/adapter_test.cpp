#include "client/hosts/codex/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::codex {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded,
                  "Codex: a read of a skill's file is a load, by the session or by its subagent") {
  CHECK(session.sightings() ==
        Lines{"output audit", "output foreign", "output deploy in a subagent"});
}

TEST_CASE_FIXTURE(Recorded, "Codex: a request counts once, though two rows report it") {
  CHECK(session.requests().size() == 15);
  CHECK(std::ranges::max(session.requests()) == 150'000);
}

TEST_CASE_FIXTURE(Recorded, "Codex: a command's exit status comes from the transcript") {
  CHECK(std::ranges::count(session.values("session.activity", "/commands/0/failed"),
                           "PostToolUse true") == 1);
}

TEST_CASE_FIXTURE(
    Recorded,
    "Codex: a compaction is reported once, and its replay waits for a hook that can inject") {
  CHECK(session.values("session.compacted", "/deliver") == Lines{"PostCompact false"});
  CHECK(session.of("session.compacted").size() == 1);
  CHECK(session.of("session.confirm").size() == 1);
  for (const auto& [event, text] : session.outputs) CHECK(event != "PostCompact");
}

TEST_CASE_FIXTURE(Recorded, "Codex: only what the user typed is reported as their words") {
  CHECK(session.words() ==
        Lines{"Wait for my go-ahead.", "Please go on.", "Please go on.", "Please go on."});
}

}  // namespace
}  // namespace reprise::hosts::codex
