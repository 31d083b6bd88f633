#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>

#include "proto/fact.hpp"

namespace reprise {

inline constexpr std::size_t max_handoff_size = std::size_t{256} << 10U;

/// How a client is to get a summary. The daemon runs nothing.
struct Summarizer {
  std::vector<std::string> command;
  std::string prompt;
  std::int64_t timeout_s = 0;
};
BOOST_DESCRIBE_STRUCT(Summarizer, (), (command, prompt, timeout_s))

/// For a compaction that the user asks for.
struct GetSummarizer {
  static constexpr std::string_view method = "compaction.summarizer";
  struct Params {
    std::optional<std::string> host;
  };
  using Result = Summarizer;
};
BOOST_DESCRIBE_STRUCT(GetSummarizer::Params, (), (host))

/// What to tell the summarizer of a session that is about to be compacted.
struct GetGuidance {
  static constexpr std::string_view method = "compaction.guidance";
  using Params = SessionParams;
  struct Result {
    std::string text;  ///< May be empty.
  };
};
BOOST_DESCRIBE_STRUCT(GetGuidance::Result, (), (text))

}  // namespace reprise
