// Compaction for a host that does not compact by itself.
//
// The host may drop its conversation only when one of these returns, and then starts again from the
// Replay, whose first injection is the summary. Each records its failure before it throws.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "client/lib/client.hpp"
#include "client/lib/lectic_summarizer.hpp"

namespace reprise {

/// The conversation must be kept as it is.
class CompactionFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Conversation {
  std::string_view text;  ///< What is in the context: all since the last reset.
  std::int64_t tokens = 0;
  LecticOrigin lectic;  ///< Used only if Lectic is the summarizer.
};

/// One attempt. `key` is unique to it.
class Handoff {
 public:
  Handoff(Client& client, SessionRef session, std::string key)
      : client_(client), session_(std::move(session)), key_(std::move(key)) {}

  /// Runs the summarizer in the caller's environment and directory, and then does as
  /// `with_summary`.
  Replay by_summarizer(const Summarizer& summarizer, const Conversation& conversation);

  Replay with_summary(std::string_view summary);

  /// Also for a caller that got its Replay but could not give it to the host: that is undone.
  [[noreturn]] void fail(const std::string& reason);

 private:
  Client& client_;
  SessionRef session_;
  std::string key_;
};

/// True in a summarizer, and in anything that it runs. An adapter then does nothing.
bool inside_summarizer();

}  // namespace reprise
