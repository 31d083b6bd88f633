// `usage.totals`: what all sessions have used.
#pragma once

#include <string_view>

#include "proto/fact.hpp"

namespace reprise {

struct UsageTotals {
  std::int64_t requests = 0;
  std::int64_t input_tokens = 0;  ///< Cached ones included.
  std::int64_t cached_tokens = 0;
  std::int64_t output_tokens = 0;
  std::int64_t compactions = 0;
  std::int64_t injected_tokens = 0;  ///< By Reprise: an estimate, with each payload counted once.

  UsageTotals& operator+=(const UsageTotals& other) {
    requests += other.requests;
    input_tokens += other.input_tokens;
    cached_tokens += other.cached_tokens;
    output_tokens += other.output_tokens;
    compactions += other.compactions;
    injected_tokens += other.injected_tokens;
    return *this;
  }
};
BOOST_DESCRIBE_STRUCT(UsageTotals, (),
                      (requests, input_tokens, cached_tokens, output_tokens, compactions,
                       injected_tokens))

/// A quarter of an hour, so that a client can add up the days of any time zone.
struct UsagePeriod {
  Timestamp start = 0;
  std::string host;
  std::string project;
  std::optional<std::string> model;
  UsageTotals totals;
};
BOOST_DESCRIBE_STRUCT(UsagePeriod, (), (start, host, project, model, totals))

struct GetUsage {
  static constexpr std::string_view method = "usage.totals";
  struct Params {
    std::optional<Timestamp> since;
  };
  struct Result {
    std::vector<UsagePeriod> periods;  ///< Oldest first.
  };
};
BOOST_DESCRIBE_STRUCT(GetUsage::Params, (), (since))
BOOST_DESCRIBE_STRUCT(GetUsage::Result, (), (periods))

}  // namespace reprise
