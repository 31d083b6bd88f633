#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/activity.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// What a payload holds, by the text that follows the `<` at the start of one of its lines.
std::optional<ContextItem> item_opened_by(std::string_view rest);

/// The id of a message, by which its event and its row are known to be the same.
std::string words_id(std::string_view turn, std::string_view text);

/// What the new rows of a transcript show.
struct Findings {
  /// The latest compaction among them.
  struct Boundary {
    std::string key;
    std::int64_t offset = 0;
    std::optional<Timestamp> time;
    std::optional<std::string> summary;
    std::vector<std::string> injected;  ///< By hooks, before the next model request.
    std::vector<ContextItem> restored;  ///< By the host.
    bool answered = false;              ///< A model request has followed, so both are complete.
    std::optional<Timestamp> answered_at;
  };

  std::int64_t from = 0;               ///< Where the rows begin.
  std::vector<Request> earlier_usage;  ///< Before the boundary.
  std::vector<Request> usage;
  std::vector<Command> commands;
  std::vector<Subagent> subagents;
  std::vector<UserWords> words;
  std::optional<Timestamp> turn_ended;
  std::vector<ReportRewound::Params> rewinds;
  std::vector<ContextItem> given;    ///< The texts that are, or may show, a skill.
  std::vector<ContextItem> present;  ///< Since the boundary.
  /// The same for the user's messages, and for the output of failures and subagents.
  std::vector<ContextItem> held;
  std::optional<Boundary> boundary;

  [[nodiscard]] bool has_only_usage() const;

  void add_usage(Request request, std::optional<Timestamp> time = {});
  void add_boundary(std::string key, std::int64_t offset);
  void add_given(std::optional<ContextItem> item, std::optional<Timestamp> time);
  void add_words(UserWords typed);
  void add_command(Command command);
  void add_subagent(Subagent subagent);

  /// Notes that the context holds the message with this fingerprint.
  void hold_words(std::string fingerprint);
  /// The same for the output of the command or the subagent with this id.
  void hold_output(std::string_view id);

  /// `items`, and what is `held`.
  [[nodiscard]] std::vector<ContextItem> with_held(std::vector<ContextItem> items) const;

  /// Forgets what the undone turns have added to these findings.
  void add_rewind(Timestamp after, Timestamp until);
  /// Notes the text, and whatever of Reprise's is in it.
  void add_injected(std::string_view text);
};

}  // namespace reprise
