// The tool calls in Codex's transcript. One that the model makes has a row, and so has its output.
// A paginated transcript also has an item for each command or patch that ends, and those are all
// that there is of a script's calls.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/describe.hpp>

#include "client/transcript/reader.hpp"

namespace reprise::hosts::codex {

/// A call whose output has yet to come. Its row is read again if that needs its arguments.
struct PendingCall {
  std::string id;
  std::string tool;
  std::int64_t start = 0;
};
BOOST_DESCRIBE_STRUCT(PendingCall, (), (id, tool, start))

struct CallState {
  std::optional<std::string> directory;
  std::vector<PendingCall> pending;
  std::vector<std::string> jobs;    ///< The ids of the latest that were reported as running.
  std::vector<std::string> exited;  ///< Those of them that have ended, with no word of how.
};
BOOST_DESCRIBE_STRUCT(CallState, (), (directory, pending, jobs, exited))

/// Adds the events of one row.
class CallReader {
 public:
  struct Row {
    std::int64_t start = 0;
    bool is_paginated = false;
    std::int64_t most_tokens = 0;  ///< As for `text_given`.
  };

  CallReader(const RecordFile& record, CallState& state, Row row, Events& out)
      : record_(record), state_(state), row_(row), out_(out) {}

  void move_to(std::optional<std::string> directory) { state_.directory = std::move(directory); }

  /// A response item, if it is a call or an output.
  void read_item(const json::value& item);
  void read_execution(const json::value& item);
  void read_file_change(const json::value& item);
  void read_agent_call(const json::value& item);
  void read_agent_activity(const json::value& item);

  /// What Codex tells the model of its jobs. In a legacy transcript, nothing else shows the end of
  /// one that the model does not poll.
  void read_job_states(const json::value& states);
  /// Reports those ends. It comes later, since a poll would say how they have ended.
  void end_exited_jobs();

 private:
  void read_call(const json::value& item);
  void read_output(const json::value& item);
  void read_answers(const PendingCall& call, const json::value& answers);
  void read_script_output(const PendingCall& script, std::string_view output);
  void read_jobs_of_script(const PendingCall& script, std::string_view output);
  void read_calls_of_script(const PendingCall& script, std::string_view output);
  /// One that has found the job ended.
  void read_poll(const std::string& job, const event::ToolResult& result);
  void add_call(event::ToolCall call, event::ToolResult result, const std::string& id);
  void note_job(const std::string& job);

  /// Empty, but for its id, if the call's row was not read.
  PendingCall take_pending(std::string_view id);
  [[nodiscard]] std::string_view pending_tool(std::string_view id) const;
  [[nodiscard]] json::value arguments_of(const PendingCall& call) const;
  /// The items of the commands that have ended between the call's row and this one.
  [[nodiscard]] std::vector<json::value> ended_since(const PendingCall& call) const;

  const RecordFile& record_;
  CallState& state_;
  Row row_;
  Events& out_;
};

/// The row that begins at byte `start`.
json::value row_at(const RecordFile& record, std::int64_t start);

}  // namespace reprise::hosts::codex
