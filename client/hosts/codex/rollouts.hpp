// Where Codex keeps a thread's transcripts, which it calls rollouts. After a fork or a rewind it
// begins a new one, which goes on from a place in an earlier one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/transcript/files.hpp"

namespace reprise::hosts::codex {

struct Rollout {
  fs::path file;
  std::string thread;
  std::int64_t end = ByteRange().to;  ///< Where the next one goes on from.
};

/// The UUID that ends the file's name.
std::string rollout_id(const fs::path& file);

/// `file`, or its new place if `codex archive` has moved it.
fs::path find_moved(const Files& files, const fs::path& file);

std::vector<fs::path> all_rollouts(const Files& files, const fs::path& host_folder);

/// The rollouts that `file` goes on from, oldest first, and then that one.
std::vector<Rollout> history_of(const Files& files, const fs::path& file);

}  // namespace reprise::hosts::codex
