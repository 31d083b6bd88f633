// What an agent has been doing, as its host's tool events show it.
#pragma once

#include <string_view>

#include "proto/fact.hpp"

namespace reprise {

struct Todo {
  std::optional<std::string> content;
  std::optional<std::string> status;  ///< In the host's own word.
  std::optional<std::string> id;

  static constexpr auto shorthand = &Todo::content;
  bool operator==(const Todo&) const = default;
};
BOOST_DESCRIBE_STRUCT(Todo, (), (content, status, id))

struct Command {
  std::string command;
  std::optional<bool> failed;     ///< Unset if that is not known.
  std::optional<std::string> id;  ///< With one that is known, this corrects that command.

  static constexpr auto shorthand = &Command::command;
  bool operator==(const Command&) const = default;
};
BOOST_DESCRIBE_STRUCT(Command, (), (command, failed, id))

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
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportActivity::Params, (),
                      (session, todos, todo_changes, files, commands, key))

}  // namespace reprise
