// Codex's transcript, which it calls a rollout.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client/hook/files.hpp"
#include "client/hook/findings.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::codex {

struct TranscriptReader {
  fs::path directory;
  fs::path home;
  bool is_first_reading = false;  ///< So hooks have not reported the loads in these rows.

  // What the rows say of the session as a whole.
  std::optional<std::string> forked_from;
  std::optional<std::int64_t> context_window;

  /// `start` is the row's offset in the file.
  void read(const json::value& row, std::int64_t start, Findings& findings);
};

}  // namespace reprise::hosts::codex
