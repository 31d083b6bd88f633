// One adapter for each host. It reports the hook's event, and prints what the host is to inject.
// It may throw: the hook then prints no more, and still exits with 0.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "client/lib/client.hpp"

namespace reprise::hook {

struct Invocation {
  std::string_view event;  ///< Empty for a host that names it in its input.
  /// Where one event runs several hooks, to get around a cap on each: which of them this is.
  std::optional<std::int64_t> part;
};

void claude_code(Client& client, const Invocation& invocation);
void codex(Client& client, const Invocation& invocation);
void gemini_cli(Client& client, const Invocation& invocation);
void lectic(Client& client, const Invocation& invocation);

struct Adapter {
  std::string_view host;
  void (*run)(Client&, const Invocation&);
};

inline constexpr std::array adapters{Adapter{"claude-code", claude_code}, Adapter{"codex", codex},
                                     Adapter{"gemini-cli", gemini_cli}, Adapter{"lectic", lectic}};

/// A line of its own in what the `:compact[]` macro expands to.
inline constexpr std::string_view lectic_compact_marker = "<reprise-compact/>";

}  // namespace reprise::hook
