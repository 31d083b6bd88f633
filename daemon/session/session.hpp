// What is known of a session apart from its work and its context. Time is passed in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "proto/fact.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

struct Session {
  std::int64_t row = 0;  ///< Its id in the store.
  std::string host;
  std::string id;
  std::string directory;
  std::string project;
  std::optional<std::string> branch;
  std::optional<std::string> parent;
  std::optional<boost::json::value> model;
  std::optional<std::string> agent;
  std::optional<std::int64_t> context_window;
  std::optional<bool> superpowers;  ///< Unset: the settings decide.
  bool trusted = true;
  std::vector<std::string> denied_skills;
  std::optional<std::vector<std::string>> listed_skills;
  std::optional<boost::json::value> bookmark;
  HostSetup setup;
  std::string recall_tool;  ///< Empty if the model has none.
  std::optional<std::int64_t> compacts_at;
  std::optional<bool> attended;
  std::optional<std::string> notice;  ///< A line that the user is yet to be shown.
  bool has_begun = false;             ///< It has had a message, or is a copy of a session that has.

  bool setup_complete = false;
  std::int64_t epoch = 0;
  std::optional<std::string> compaction_key;  ///< Of the compaction that the context starts from.
  Timestamp compacted_at = 0;                 ///< When that one happened.
  std::optional<Timestamp> compacting_since;
  bool asked_to_compact = false;  ///< The attempt under way is one that the daemon asked for.
  std::optional<FailedCompaction> failure;  ///< The last one, until a compaction succeeds.
  std::int64_t failures_in_a_row = 0;
  /// A message, a load or an attempt has followed the last compaction. Until one has, another
  /// compaction without a key is taken for a repeat of it.
  bool active_since_compaction = true;
  bool turn_has_activity = false;  ///< The task has changed since the last message.
  Usage usage;

  Timestamp created = 0;
  Timestamp updated = 0;
  std::optional<Timestamp> resumed;

  /// Takes the optional fields that `ref` has, but for the directory.
  void update_from(const SessionRef& ref);

  /// Hosts describe a model in their own ways.
  [[nodiscard]] std::optional<std::string> model_id() const;

  void begin_compacting(Timestamp now);
  void begin_epoch(std::optional<std::string> key);

  void fail_compaction(FailedCompaction why);

  /// The most that one replay may take. It is small enough not to cause the next compaction.
  [[nodiscard]] std::int64_t replay_budget(const ReplaySettings& settings) const;
};

}  // namespace reprise
