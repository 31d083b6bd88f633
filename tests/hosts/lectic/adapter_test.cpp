#include "client/hosts/lectic/host.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::lectic {
namespace {

struct Recorded {
  Playback session = play_recording(adapter);
};

TEST_CASE_FIXTURE(Recorded, "Lectic: a skill is loaded by its tag, or by Lectic's own tool") {
  CHECK(session.values("skills.load", "/name") == Lines{"assistant_message alpha"});
  CHECK(session.values("skills.observed", "/given/0/name").at(0) == "assistant_message beta");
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
  const std::vector<ReportedFact> syncs = session.of("session.sync");
  REQUIRE(syncs.size() == 1);
  CHECK(syncs.front().event == "user_message");
  // The context has only the new message.
  const auto present = decode<std::vector<ContextItem>>(member(syncs.front().params, "present"));
  REQUIRE(present.size() == 1);
  CHECK(present.front().kind == Kind::words);
}

}  // namespace
}  // namespace reprise::hosts::lectic
