// Loads a skill, reports a compaction, and prints the replay.
#include <chrono>
#include <filesystem>
#include <iostream>

#include "client/lib/client.hpp"
#include "client/lib/handoff.hpp"

int main() {
  constexpr std::chrono::seconds patience{30};
  reprise::Client client({.timeout = patience, .payload_timeout = patience});
  const reprise::SessionRef session{
      .host = "my-editor", .id = "42", .directory = std::filesystem::current_path()};

  client.call<reprise::LoadSkill>({session, "git-helper"});
  const reprise::Replay replay = client.call<reprise::ReportCompacted>({session, "summary-1"});
  for (const reprise::Injection& injection : replay.injections) std::cout << injection.text << '\n';
}
