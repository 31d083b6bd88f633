// Codex's transcript, which it calls a rollout.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client/hook/findings.hpp"
#include "client/hook/skill_reads.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::codex {

/// After a fork or a rewind, Codex begins a new file, which goes on from a place in another.
struct Base {
  std::string thread;  ///< The end of that file's name. Empty if it keeps nothing of any.
  std::int64_t offset = 0;
  std::optional<std::string> forked_from;
  Timestamp time = 0;  ///< When the new file was begun.
};

/// The base that a file's first row names.
std::optional<Base> base_in(const json::value& row);

/// A tool's output. A script of code mode may print a command's whole result, as JSON.
std::string text_of_output(const json::value& output);

struct TranscriptReader {
  SkillReads& reads;
  std::optional<std::int64_t> context_window;

  /// `start` is the row's offset in the file, and `directory` is where the session's commands run.
  void read(const json::value& row, std::int64_t start, const fs::path& directory,
            Findings& findings);
};

}  // namespace reprise::hosts::codex
