#include "client/hosts/lectic/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::lectic {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded, "Lectic: a skill is loaded by its tag, or by Lectic's own tool") {
  CHECK(session.values("skills.load", "/name") == Lines{"assistant_message alpha"});
  CHECK(session.events("instructions", "/name") == Lines{"beta"});
}

TEST_CASE_FIXTURE(Recorded, "Lectic: each pass counts once") {
  CHECK(session.requests() ==
        std::vector<std::int64_t>{1001, 1002, 5000, 1004, 1005, 1006, 1007, 1008});
}

TEST_CASE_FIXTURE(Recorded, "Lectic: :compact[] hands the answer off, and resets") {
  CHECK(session.values("session.compacted", "/handoff") == Lines{"assistant_message The summary."});
  const std::pair<std::string, std::string> reset{"assistant_message",
                                                  "LECTIC:reset\nLECTIC:final\n\nPAYLOAD\n"};
  CHECK(std::ranges::count(session.outputs, reset) == 1);
}

TEST_CASE_FIXTURE(Recorded, "Lectic: the user's reset is found at the next message") {
  CHECK(session.values("session.events", "/events/0/remaining") == Lines{"user_message []"});
  CHECK(session.events("compaction_ended", "/kept").back() == "[]");
}

TEST_CASE_FIXTURE(Recorded, "Lectic: each message and each call is reported once") {
  CHECK(session.events("user_message", "/text") ==
        Lines{"Wait for my go-ahead.", "Go on.", "Start over.", "Go on."});
  CHECK(session.events("tool_call", "/tool") == Lines{"skills", "exec"});
  CHECK(session.events("tool_call", "/arguments/command") == Lines{"echo hello"});
}

}  // namespace
}  // namespace reprise::hosts::lectic
