// How Lectic and a hook talk: variables in, and an attachment out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/session_facts.hpp"

namespace reprise::hook {

/// Empty if it is not set.
std::string variable(const char* name);

std::optional<std::int64_t> count_variable(const char* name);

/// Nothing for a piped conversation.
std::optional<std::filesystem::path> conversation_file();

/// Lectic's own figures, or an estimate from `context` where the provider gives none.
ReportUsage::Params usage_of(std::string_view context);

/// One inline attachment.
struct Attachment {
  std::vector<std::string> headers;
  std::string text;

  void add(std::string_view part);
  void add(const std::optional<Replay>& replay);

  /// An empty one prints nothing.
  [[nodiscard]] bool print() const;
};

}  // namespace reprise::hook
