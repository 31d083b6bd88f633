// pi's session file. Its rows form a tree, and the last row ends the current branch.
// plugin/record.js and plugin/content.js make the same events of a running pi's entries.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/utf8.hpp"
#include "client/hosts/pi/host.hpp"
#include "client/transcript/reader.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::pi {
namespace {

/// Settings; what pi or an extension wrote; entries of which only the usage counts; and an edit of
/// the context, which only a request shows.
constexpr std::string_view passed_over =
    "model_change thinking_level_change label session_info "
    "custom custom_message hookMessage system branch_summary usage context_edit";

std::string text_in(const json::value& message) {
  const json::value& content = member(message, "content");
  std::string text(text_of(content));
  std::string_view separator;
  for (const json::value& block : elements_of(content)) {
    if (member(block, "type") == "text")
      text.append(std::exchange(separator, "\n")).append(text_of(member(block, "text")));
  }
  return text;
}

/// Removes the start of `text` up to and with `end`, and returns what stood before `end`.
std::optional<std::string_view> take_until(std::string_view& text, std::string_view end) {
  const std::size_t at = text.find(end);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view taken = text.substr(0, at);
  text.remove_prefix(at + end.size());
  return taken;
}

/// What pi makes of `/skill:name arguments`. Returns what was typed.
std::optional<std::string> read_skill_block(std::string_view text, Events& added) {
  if (take_until(text, "<skill name=\"") != "") return std::nullopt;
  const auto name = take_until(text, "\" location=\"");
  const auto path = take_until(text, "\">\n");
  constexpr std::string_view closing = "\n</skill>";
  const bool has_body = take_until(text, "\n\n").has_value();
  const std::size_t end = text.rfind(closing);
  if (!name || !path || !has_body || end == std::string_view::npos) return std::nullopt;

  event::Instructions skill{.name = std::string(*name), .text = std::string(text.substr(0, end))};
  if (path->ends_with("/SKILL.md")) {
    skill.path = *path;
  } else {
    skill.channel = Channel::command;  // It has no folder.
    skill.files = {std::string(*path)};
  }
  added.push_back({std::move(skill)});
  return fmt::format("/skill:{} {}", *name, trim(text.substr(end + closing.size())));
}

/// What pi makes of each `@file` on its command line. Returns what was typed.
std::string read_file_blocks(std::string_view text, Events& added) {
  std::string typed;
  for (std::string_view rest = text;; text = rest) {
    const auto before = take_until(rest, "<file name=\"/");
    const auto path = take_until(rest, "\">\n");
    const auto content = take_until(rest, "\n</file>");
    if (!before || !path || !content) return typed.append(text);
    if (rest.starts_with('\n')) rest.remove_prefix(1);
    typed += fmt::format("{}@/{} ", *before, *path);
    added.push_back({event::Attachment{std::string(*content), fmt::format("/{}", *path)}});
  }
}

void read_prompt(const json::value& message, Events& out) {
  const json::value& tag = member(message, "reprise");
  const std::string text = text_in(message);
  Events added;
  std::optional<std::string> typed;
  if (const auto name = optional_text(member(tag, "template"))) {
    typed = fmt::format("/{} {}", *name, text_of(member(tag, "typed")));
    std::vector<std::string> files;
    if (const auto file = optional_text(member(tag, "file"))) files.push_back(*file);
    added.push_back({event::Instructions{
        .channel = Channel::command, .name = name, .text = text, .files = std::move(files)}});
  } else {
    typed = read_skill_block(text, added);
  }
  std::string words(trim(typed ? *typed : read_file_blocks(text, added)));
  const std::string key = serialize_json(member(message, "timestamp"));
  out.push_back(member(tag, "synthetic") == true
                    ? Event{event::Attachment{std::move(words)}}
                    : Event{event::UserMessage{std::move(words), key}, key});
  std::ranges::move(added, std::back_inserter(out));
}

/// pi has no todo list, but an extension's tool keeps its own in the details of each result.
void read_todos(const json::value& result, Events& out) {
  const json::value& list = member(result, "details", "todos");
  if (!list.is_array() ||
      ascii_lower(text_of(member(result, "toolName"))).find("todo") == std::string::npos)
    return;
  std::vector<Todo> todos;
  for (const json::value& each : elements_of(list)) {
    const json::value& content =
        member(each, member(each, "content").is_null() ? "text" : "content");
    if (!content.is_string()) return;
    const char* by_flag = member(each, "done") == true ? "completed" : "pending";
    todos.push_back(
        {std::string(text_of(content)), optional_text(member(each, "status")).value_or(by_flag)});
  }
  out.push_back({event::TodosChanged{std::move(todos)}});
}

std::optional<event::Instructions> skill_loaded_by(const json::value& result,
                                                   std::string_view output) {
  const auto folder = optional_text(member(result, "details", "folder"));
  if (member(result, "toolName") != "reprise_use_skill" || !folder) return std::nullopt;
  const auto body = enclosed(output, "\n\n", "\n</skill>");
  if (!body) return std::nullopt;
  return event::Instructions{.name = optional_text(member(result, "details", "name")),
                             .path = folder,
                             .text = std::string(*body)};
}

/// pi states a failed command's status in the last line of its output.
event::ToolResult result_of(std::string output, bool failed) {
  constexpr std::string_view lead = "Command exited with code ";
  event::ToolResult result{.text = std::move(output),
                           .end = failed ? event::CallEnd::failed : event::CallEnd::succeeded};
  const std::size_t at = failed ? result.text.rfind(lead) : std::string::npos;
  if (at != std::string::npos && result.text.find('\n', at) == std::string::npos) {
    result.exit = count_after(std::string_view(result.text).substr(at), lead);
    result.text.resize(at);
    result.text.resize(result.text.find_last_not_of(" \t\r\n") + 1);
  }
  if (result.text == "(no output)") result.text.clear();
  return result;
}

event::ToolCall call_of(const json::value& call) {
  return {std::string(text_of(member(call, "name"))), member(call, "arguments")};
}

/// The lines of `output` that a script has printed, as they are or as JSON.
std::string lines_that_reached(std::string_view output, std::string_view printed) {
  std::string lines;
  for (std::string_view separator; !output.empty();) {
    const std::string_view line = take_line(output);
    const std::string quoted = serialize_json(json::value(line));
    if (printed.find(line) != std::string_view::npos ||
        printed.find(quoted.substr(1, quoted.size() - 2)) != std::string_view::npos)
      lines.append(std::exchange(separator, "\n")).append(line);
  }
  return lines;
}

/// The calls that a tool such as `codemode` has made. Their results reach only that tool.
void read_nested_calls(const json::value& message, Events& out) {
  constexpr std::int64_t longest_recorded_error = 500;
  for (const json::value& call : elements_of(member(message, "nestedCalls", "calls"))) {
    if (!member(call, "arguments").is_object() || member(call, "status") == "unfinished") continue;
    std::string error(text_of(member(call, "error")));
    if (utf16_length(error) >= longest_recorded_error) {
      const std::size_t end = error.rfind('\n');
      error.resize(end == std::string::npos ? 0 : end);
    }
    event::ToolResult result = result_of(std::move(error), member(call, "status") == "error");
    result.text = lines_that_reached(result.text, text_in(message));
    result.unseen = true;
    const std::string id = fmt::format("{}:{}", serialize_json(member(message, "timestamp")),
                                       text_of(member(call, "id")));
    out.push_back({call_of(call), id});
    out.push_back({std::move(result), id});
  }
}

void read_usage(const json::value& holder, const std::string& id, Events& out) {
  const json::value& usage = member(holder, "usage");
  const auto count = [&usage](const char* key) { return count_of(member(usage, key)); };
  Request request;
  request.input_tokens = count("input") + count("cacheRead") + count("cacheWrite");
  request.output_tokens = count("output");
  request.cached_tokens = count("cacheRead");
  request.auxiliary = member(holder, "role") != "assistant";
  if (request.input_tokens + request.output_tokens > 0) out.push_back({event::Usage{request}, id});
}

/// Reads the rows of one branch. A plugin follows a running pi, so it has no state to save.
class BranchReader final : public Reader {
 public:
  using Reader::Reader;
  [[nodiscard]] json::value save() const override { return nullptr; }
  void restore(const json::value& /*saved*/) override {}

  void read(const json::value& row, std::int64_t /*start*/, Events& out) override {
    // The first version of the format has no ids, and names a row by its place.
    const std::string id = optional_text(member(row, "id")).value_or(std::to_string(rows_.size()));
    const json::value& message = member(row, "message");
    const std::string_view kind =
        text_of(message.is_object() ? member(message, "role") : member(row, "type"));
    Events& content = rows_.emplace_back(id, Events()).second;
    if (kind == "session")
      return out.push_back({event::SessionDescribed{optional_text(member(row, "cwd"))}});

    if (kind == "user") {
      begin_turn(message, content, out);
    } else if (kind == "assistant") {
      read_answer(message, content, out);
    } else if (kind == "toolResult") {
      read_result(message, content);
    } else if (kind == "bashExecution") {
      read_own_command(message, content);
    } else if (kind != "compaction" && !is_one_of(kind, passed_over)) {
      out.push_back({event::RowSkipped{.kind = std::string(kind)}});
    }
    std::ranges::copy(content, std::back_inserter(out));
    read_usage(message.is_object() ? message : row, id, out);
    if (kind == "assistant") end_step(text_of(member(message, "stopReason")), out);
    if (kind == "compaction") read_compaction(row, id, out);
    out.push_back({event::Mark{}, id});
  }

  bool skim(std::string_view line, std::int64_t /*start*/, Events& /*out*/) override {
    constexpr std::size_t longest_head = 200;
    return line.substr(0, longest_head).find(R"("role":"user")") == std::string_view::npos;
  }

 private:
  /// After an error pi may compact or try again, so only the next prompt shows that a turn ended.
  enum class Turn : std::uint8_t { over, running, failed };
  struct Call {
    std::string id;
    std::optional<std::string> agent;
  };

  void begin_turn(const json::value& message, Events& content, Events& out) {
    if (turn_ == Turn::failed) out.push_back({event::TurnEnded{event::EndedBy::error}});
    read_prompt(message, content);
    if (auto* words = std::get_if<event::UserMessage>(&content.front().what))
      words->joins_turn = turn_ == Turn::running;
    turn_ = Turn::running;
  }

  void end_step(std::string_view reason, Events& out) {
    turn_ = reason == "toolUse" ? Turn::running : Turn::failed;
    if (reason != "stop" && reason != "aborted") return;
    turn_ = Turn::over;
    out.push_back(
        {event::TurnEnded{reason == "stop" ? event::EndedBy::model : event::EndedBy::user}});
  }

  void read_answer(const json::value& message, Events& content, Events& out) {
    if (std::string text = text_in(message); !text.empty())
      out.push_back({event::ModelMessage{std::move(text)}});
    if (is_one_of(text_of(member(message, "stopReason")), "aborted error")) return;
    for (const json::value& block : elements_of(member(message, "content"))) {
      if (member(block, "type") != "toolCall") continue;
      // Some providers use the same ids again in each answer.
      const std::string own_id(text_of(member(block, "id")));
      const std::string id = serialize_json(member(message, "timestamp")) + ':' + own_id;
      calls_[own_id] = {id, optional_text(member(block, "arguments", "agent"))};
      content.push_back({call_of(block), id});
    }
  }

  void read_result(const json::value& message, Events& content) {
    const std::string own_id(text_of(member(message, "toolCallId")));
    const Call call = calls_.try_emplace(own_id, Call{own_id}).first->second;
    const bool failed = member(message, "isError") == true;
    read_nested_calls(message, content);
    event::ToolResult result = result_of(text_in(message), failed);
    auto skill = failed ? std::nullopt : skill_loaded_by(message, result.text);
    if (skill) result.text.clear();
    content.push_back({result, call.id});
    if (skill) content.push_back({std::move(*skill)});
    if (!failed) read_todos(message, content);
    if (member(message, "toolName") != "subagent") return;
    content.push_back(
        {event::SubagentChanged{{.id = call.id,
                                 .state = failed ? RunState::stopped : RunState::ended,
                                 .title = call.agent.value_or("subagent"),
                                 .conclusion = std::move(result.text)}}});
  }

  static void read_own_command(const json::value& message, Events& content) {
    if (member(message, "excludeFromContext") == true) return;
    const std::string command(text_of(member(message, "command")));
    content.push_back({event::UserDecision{event::Decision::shell_command, command}});
    content.push_back(
        {event::Attachment{std::string(text_of(member(message, "output"))), command}});
  }

  void read_compaction(const json::value& row, const std::string& id, Events& out) const {
    const std::string first = optional_text(member(row, "firstKeptEntryId"))
                                  .value_or(serialize_json(member(row, "firstKeptEntryIndex")));
    event::CompactionEnded ended;
    for (auto kept = std::ranges::find(rows_, first, &KnownRow::first); kept != rows_.end(); ++kept)
      std::ranges::copy(kept->second, std::back_inserter(ended.kept));
    out.push_back({std::move(ended), id});
    out.push_back({event::Summarized{std::string(text_of(member(row, "summary")))}});
  }

  using KnownRow = std::pair<std::string, Events>;  ///< Its id, and what a context holds of it.
  std::vector<KnownRow> rows_;
  std::unordered_map<std::string, Call> calls_;  ///< By pi's id.
  Turn turn_ = Turn::over;
};

/// A message's row without the message, which is most of the file and comes last.
json::value head_of(std::string_view line) {
  const std::size_t end = line.starts_with(R"({"type":"message",)") ? line.find(R"(,"message":)")
                                                                    : std::string_view::npos;
  return end == std::string_view::npos ? parse_row(line)
                                       : parse_row(std::string(line.substr(0, end)) + "}");
}

/// Where each row starts that is in the tree, but not on the current branch.
std::unordered_set<std::int64_t> rows_off_branch(const RecordFile& record) {
  struct Row {
    std::string parent;
    std::int64_t start = 0;
  };
  std::unordered_map<std::string, Row> rows;
  std::unordered_set<std::int64_t> starts;
  std::string last;
  const auto note = [&](std::string_view line, std::int64_t start) {
    const json::value head = head_of(line);
    if (!head.is_object() || !head.get_object().contains("parentId")) return;
    last = text_of(member(head, "id"));
    rows[last] = {std::string(text_of(member(head, "parentId"))), start};
    starts.insert(start);
  };
  if (!record.files.read_lines(record.path, {}, note)) return {};
  auto row = rows.find(last);
  while (row != rows.end() && starts.erase(row->second.start) > 0)
    row = rows.find(row->second.parent);
  return starts;
}

bool recognizes(std::string_view start) {
  const json::value header = parse_row(take_line(start));
  return member(header, "type") == "session" && member(header, "cwd").is_string();
}

bool read(const RecordFile& record, EventSink& sink) {
  const std::unordered_set<std::int64_t> elsewhere = rows_off_branch(record);
  BranchReader reader(record);
  const auto visit = [&](std::string_view line, std::int64_t start) {
    if (elsewhere.contains(start)) return;
    Events events;
    if (sink.next_row(line) || !reader.skim(line, start, events))
      read_line(reader, line, start, events);
    for (Event& each : events) sink.add(std::move(each));
  };
  return record.files.read_lines(record.path, {}, visit).has_value();
}

FoundRecords find(const Files& files, const fs::path& host_folder) {
  FoundRecords found;
  for (const fs::path& file : files_at_depth(files, host_folder / "sessions", 1, ".jsonl")) {
    const json::value header = first_row_with(files, file, "cwd");
    found.push_back({std::string(text_of(member(header, "id"))), file,
                     std::string(text_of(member(header, "cwd")))});
  }
  return found;
}

}  // namespace

constexpr RecordFormat format{.host = "pi",
                              .recognizes = recognizes,
                              .read = read,
                              .find = find,
                              .compaction_sign = "\"compaction\""};

}  // namespace reprise::hosts::pi
