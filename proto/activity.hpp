// What an agent has been doing, as its host's tool events show it.
#pragma once

#include <string_view>

#include "proto/fact.hpp"
#include "proto/user_words.hpp"

namespace reprise {

struct Todo {
  std::optional<std::string> content;
  std::optional<std::string> status;  ///< In the host's own word.
  std::optional<std::string> id;
  /// In a change: it spares a todo with another status. Without an id, it is for all with this one.
  std::optional<std::string> if_status;

  static constexpr auto shorthand = &Todo::content;
  bool operator==(const Todo&) const = default;
};
BOOST_DESCRIBE_STRUCT(Todo, (), (content, status, id, if_status))

/// Where a background job or a subagent stands.
enum class RunState : std::uint8_t {
  running,
  ended,
  stopped,  ///< Somebody ended it early.
  lost,     ///< It was running in a host that has since been restarted or left.
};
BOOST_DESCRIBE_ENUM(RunState, running, ended, stopped, lost)

struct Command {
  std::string command;            ///< May be empty in a correction.
  std::optional<bool> failed;     ///< Unset if that is not known.
  std::optional<std::string> id;  ///< With one that is known, this corrects that command.
  std::optional<std::int64_t> exit;
  std::optional<std::string> error;  ///< What it printed, if it failed.
  /// The host's id for one in the background. With one that is running, this corrects that command.
  std::optional<std::string> job;
  std::optional<RunState> state;  ///< Of a job. Unless set, it runs until `failed` is known.
  /// Stands for the whole command, where `command` has been masked already.
  std::optional<std::string> fingerprint;

  static constexpr auto shorthand = &Command::command;

  bool operator==(const Command&) const = default;
};
BOOST_DESCRIBE_STRUCT(Command, (), (command, failed, id, exit, error, job, state, fingerprint))

struct Subagent {
  std::string id;  ///< By which the host's tools reach it.
  RunState state = RunState::running;
  std::optional<std::string> title;  ///< Without one, this only corrects a subagent that is known.
  std::optional<std::string> conclusion;

  bool operator==(const Subagent&) const = default;
};
BOOST_DESCRIBE_STRUCT(Subagent, (), (id, state, title, conclusion))

struct ReportActivity : FactMethod {
  static constexpr std::string_view method = "session.activity";
  struct Params {
    SessionRef session;
    std::optional<std::vector<Todo>> todos;  ///< The whole list.
    /// For a host that changes one todo at a time, by its id. The status `deleted` removes it.
    std::optional<std::vector<Todo>> todo_changes;
    std::optional<std::vector<std::string>> files;  ///< Edited.
    std::optional<std::vector<Command>> commands;
    std::optional<std::string> key;
    std::optional<std::vector<Subagent>> subagents;
    std::optional<std::vector<UserWords>> words;  ///< Oldest first.
    /// `words` has all that the conversation holds, for a host whose user can edit its past.
    std::optional<bool> all_words;
    /// The model has been given the prompt of this turn. See `UserWords::unless_blocked`.
    std::optional<std::string> turn_began;
    std::optional<Timestamp> turn_ended;
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportActivity::Params, (),
                      (session, todos, todo_changes, files, commands, key, subagents, words,
                       all_words, turn_began, turn_ended))

}  // namespace reprise
