// Plays a session that record.js took from a real host to that host's adapter, with no daemon,
// socket or process.
#pragma once

#include <algorithm>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include "client/hook/adapter.hpp"

namespace reprise {

struct ReportedFact {
  std::string event;  ///< Of the hook that reported it.
  std::string method;
  json::value params;  ///< With the fields of its Delivery.
};

struct Playback {
  std::vector<ReportedFact> facts;
  /// Each hook's event and what it printed, if it did. Every Replay has the one text "PAYLOAD".
  std::vector<std::pair<std::string, std::string>> outputs;

  [[nodiscard]] std::vector<ReportedFact> of(std::string_view method) const;

  /// "EVENT VALUE" for each fact of `method` that has something at the JSON pointer `field`.
  [[nodiscard]] std::vector<std::string> values(std::string_view method, const char* field) const;

  /// What each event of a `type` has at the JSON pointer `field`. A hook's own event begins with
  /// that hook's name, and a subagent's ends in " in a subagent".
  [[nodiscard]] std::vector<std::string> events(std::string_view type, const char* field) const;

  /// The input tokens of each request, where the last report under a key counts.
  [[nodiscard]] std::vector<std::int64_t> requests() const;
};

/// Plays tests/hosts/HOST/session.jsonl.
Playback play_recording(const Adapter& adapter);

using Lines = std::vector<std::string>;

}  // namespace reprise

template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& items) {
    return reprise::serialize_json(reprise::encode(items)).c_str();
  }
};
