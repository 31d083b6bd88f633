// How Lectic and a hook talk: variables in, and an attachment out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/hook/adapter.hpp"
#include "proto/session_facts.hpp"

namespace reprise::hosts::lectic {

/// A line of its own in what the `:compact[]` macro expands to.
inline constexpr std::string_view compact_marker = "<reprise-compact/>";

struct Variables {
  const HookEvent& event;

  /// Empty if the variable is not set.
  [[nodiscard]] std::string text(const char* name) const;
  [[nodiscard]] std::optional<std::int64_t> count(const char* name) const;

  /// Lectic's own figures, or an estimate from `context` where the provider gives none.
  [[nodiscard]] ReportUsage::Params usage(std::string_view context) const;
};

/// Nothing for a piped conversation.
std::optional<fs::path> conversation_file(const Hook& hook);

/// One inline attachment.
struct Attachment {
  std::vector<std::string> headers;
  std::string text;

  void add(std::string_view part);
  void add(const std::optional<Replay>& replay);

  /// As a hook prints it. Empty if there is no text.
  [[nodiscard]] std::string spelled() const;
};

}  // namespace reprise::hosts::lectic
