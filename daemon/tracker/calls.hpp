// What a tool call means for the task, and whether its result may show a skill.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <boost/describe.hpp>

#include "config/host_profile.hpp"
#include "daemon/tracker/named_files.hpp"
#include "daemon/tracker/sql_todos.hpp"
#include "daemon/tracker/task_news.hpp"
#include "proto/events.hpp"

namespace reprise {

/// What a call will have done if it succeeds. It is stored until its result comes, so it is masked.
struct OpenCall {
  std::string id;
  std::string title;  ///< For when the user says something of it.
  std::optional<Command> command;
  std::optional<Script> script;
  std::optional<std::string> read;  ///< A file.
  std::optional<std::vector<std::string>> edits;
  std::optional<TodoEdit> todos;
  std::optional<std::vector<std::string>> skill_files;  ///< Set if it may be meant to show a skill.
  std::optional<bool> echoes_edit;                      ///< What it shows of a file is no read.
};
BOOST_DESCRIBE_STRUCT(OpenCall, (),
                      (id, title, command, script, read, edits, todos, skill_files, echoes_edit))

OpenCall open_call(const event::ToolCall& call, const HostProfile& profile, Folders folders);

/// What the call has done.
TaskNews effects_of(OpenCall call, const event::ToolResult& result);

/// A text that the model was given, if that may show a skill. `files` are as `skill_files` in
/// OpenCall.
std::optional<ContextItem> output_to_search(std::string text,
                                            std::optional<std::vector<std::string>> files);

}  // namespace reprise
