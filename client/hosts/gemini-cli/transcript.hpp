// Gemini CLI's transcript.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "client/hook/files.hpp"
#include "client/hook/findings.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::gemini_cli {

/// It opens the summary that a compaction leaves.
inline constexpr std::string_view snapshot_tag = "<state_snapshot>";

/// The skill in what `activate_skill` returned, if that is whole.
std::optional<ContextItem> activated_skill(std::string_view output);

struct TranscriptReader {
  fs::path directory;
  fs::path home;
  bool new_chat = false;  ///< The last row was the one that a new chat writes.

  /// `start` is the row's offset in the file.
  void read(const json::value& row, std::int64_t start, Findings& findings);
};

}  // namespace reprise::hosts::gemini_cli
