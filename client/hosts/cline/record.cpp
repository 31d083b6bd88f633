// A session's folder has ID.json about it, ID.messages.json with all its messages, and
// ID.compaction.json for its latest compaction. plugin/ makes the same events of a running Cline's.
#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "client/hosts/cline/host.hpp"
#include "client/transcript/reader.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::cline {
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 30U;

/// The file of the main session that `messages` belongs to, which may be a subagent's.
json::value beside(const Files& files, const fs::path& messages, std::string_view ending) {
  const fs::path folder = messages.parent_path();
  return parse_row(
      files.read(folder / folder.filename().concat(ending), largest_file).value_or(""));
}

Timestamp time_in(const json::value& value) {
  return value.is_int64() ? value.get_int64() : 0;
}

/// Of a long result, Cline gives its model the first and the last 4,000 characters, less a note.
std::string as_shown(std::string_view text) {
  constexpr std::size_t most = 8000;
  constexpr std::size_t each_end = 3980;
  if (std::cmp_less_equal(utf16_length(text), most)) return std::string(text);
  return repair_utf8(
      fmt::format("{}\n...\n{}", text.substr(0, each_end), text.substr(text.size() - each_end)));
}

/// Nothing for a text that Cline wrote.
std::optional<std::string> typed_in(std::string_view text) {
  const auto inner =
      text.starts_with("<user_input ") ? enclosed(text, ">", "</user_input>") : std::nullopt;
  std::string_view typed = inner.value_or("");
  constexpr std::string_view notice_end = "</mode_notice>";
  if (const std::size_t end = typed.find(notice_end);
      typed.starts_with("<mode_notice>") && end < typed.size())
    typed = trim(typed.substr(end + notice_end.size()));
  for (const char* own : {"[TASK RESUMPTION]", "System-delivered teammate",
                          "The user approved switching to act mode."}) {
    if (typed.starts_with(own)) return std::nullopt;
  }
  return inner ? std::optional(std::string(typed)) : std::nullopt;
}

struct Translator {
  const RecordFile& record;
  json::value about;
  std::map<std::string, json::value> inputs;  ///< Of the tool calls, by their ids.
  bool is_running = false;                    ///< A turn is.

  /// Cline does not say which file a skill came from, so this is one that has its text.
  [[nodiscard]] std::optional<std::string> folder_of(std::string_view name,
                                                     std::string_view body) const {
    for (const char* root :
         {".clinerules", ".cline", ".agents", "$CLINE_DIR|~/.cline", "~/.agents"}) {
      fs::path folder =
          (*root == '.' ? fs::path(text_of(member(about, "cwd"))) / root : locate(root)) /
          "skills" / name;
      if (record.files.read(folder / "SKILL.md", largest_file).value_or("").find(body) !=
          std::string::npos)
        return folder;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<event::Instructions> skill_in(std::string_view tool,
                                                            std::string_view text) const {
    std::string_view head = text;
    const std::string_view line = take_line(head);
    if (const auto body = enclosed(text, "\n\n", "\n</skill>");
        body && tool == "reprise_use_skill") {
      return {{Channel::skill, std::string(enclosed(line, "\"", "\"").value_or("")),
               std::string(
                   enclosed(std::string(take_line(head)) + '\n', "Folder: ", "\n").value_or("")),
               std::string(*body)}};
    }
    auto body = enclosed(text, "<command-instructions>\n", "\n</command-instructions>");
    const auto name = enclosed(line, "<command-name>", "</command-name>");
    if (tool != "skills" || !body || !name) return std::nullopt;
    if (const std::size_t end = body->find("\n\n");
        body->starts_with("Description: ") && end < body->size())
      body->remove_prefix(end + 2);
    return {{Channel::skill, std::string(*name), folder_of(*name, *body), std::string(*body)}};
  }

  static void read_operation(const std::string& id, event::ToolCall call, const json::value& done,
                             Events& out) {
    const std::string_view error = text_of(member(done, "error"));
    std::string_view text = text_of(member(done, "result"));
    const auto exit = count_after(error, "Command exited with code ");
    if (exit && text.starts_with("[Command exited")) take_line(text);
    const auto end =
        member(done, "success") == false ? event::CallEnd::failed : event::CallEnd::succeeded;
    out.push_back({std::move(call), id});
    out.push_back(
        {event::ToolResult{as_shown(text.empty() && !exit ? error : text), end, exit}, id});
  }

  /// One call may run several commands, or read several files.
  void read_batch(const std::string& id, const std::string& tool, const json::value& content,
                  Events& out) {
    const json::value& input = inputs[id];
    const auto given = elements_of(member(input, tool == "read_files" ? "files" : "commands"));
    for (std::size_t at = 0; const json::value& done : elements_of(content)) {
      if (!member(done, "query").is_string()) continue;
      const bool is_plain = at < given.size() && (given[at].is_string() || tool == "read_files");
      const json::value& item = is_plain ? given[at] : member(done, "query");
      const json::value arguments =
          item.is_string() ? json::object{{profile.find_tool(tool)->argument, item}} : item;
      read_operation(fmt::format("{}:{}", id, at++), {tool, arguments}, done, out);
    }
  }

  void read_result(const json::value& block, Events& out) {
    const std::string id(text_of(member(block, "tool_use_id")));
    const std::string tool(text_of(member(block, "name")));
    const json::value& input = inputs[id];
    const json::value& content = member(block, "content");
    if ((tool == "run_commands" || tool == "read_files") && content.is_array())
      return read_batch(id, tool, content, out);
    const std::string text =
        content.is_string() ? std::string(text_of(content)) : serialize_json(content);
    const json::value fields = parse_row(text);
    if (member(fields, "success").is_bool()) return read_operation(id, {tool, input}, fields, out);
    const bool is_error = member(block, "is_error") == true;
    const auto skill = skill_in(tool, text);
    out.push_back({event::ToolCall{tool, input}, id});
    out.push_back(
        {event::ToolResult{skill ? "" : as_shown(text),
                           is_error ? event::CallEnd::not_run : event::CallEnd::succeeded},
         id});
    if (skill) out.push_back({*skill});
    if (is_error) return;
    // With nobody there, Cline itself chooses the first option.
    if (tool == "ask_question" && member(about, "interactive") == true &&
        !text.starts_with("[User dismissed"))
      out.push_back({event::UserDecision{.text = text,
                                         .question = optional_text(member(input, "question"))}});
    if (tool == "spawn_agent" && member(fields, "text").is_string()) {
      out.push_back({event::SubagentChanged{
          {.id = id,
           .state =
               member(fields, "finishReason") == "completed" ? RunState::ended : RunState::stopped,
           .title = "subagent",
           .conclusion = as_shown(text_of(member(fields, "text")))}}});
    }
  }

  /// `next` follows it. If that is a reminder of Cline's, the turn goes on.
  Events events_of(const json::value& message, const json::value& next) {
    Events out;
    const std::string id(text_of(member(message, "id")));
    const bool is_answer = member(message, "role") == "assistant";
    bool ends_turn =
        is_answer &&
        (next.is_null() || text_of_blocks(member(next, "content")).starts_with("<user_input "));
    for (const json::value& block : elements_of(member(message, "content"))) {
      const json::value& type = member(block, "type");
      const std::string text(text_of(member(block, "text")));
      if (type == "text" && is_answer) {
        out.push_back({event::ModelMessage{text}});
      } else if (const auto typed = typed_in(text)) {
        const bool joins_turn = member(message, "metadata", "userRunSpan") == 0;
        if (std::exchange(is_running, true) && !joins_turn)
          out.push_back({event::TurnEnded{event::EndedBy::error}});
        out.push_back({event::UserMessage{*typed, id, joins_turn}, id});
      } else if (type == "file") {
        out.push_back({event::Attachment{std::string(text_of(member(block, "content"))),
                                         optional_text(member(block, "path"))}});
      } else if (type == "tool_use") {
        inputs[std::string(text_of(member(block, "id")))] = member(block, "input");
        ends_turn = member(block, "name") == "submit_and_exit";
        if (ends_turn)
          out.push_back(
              {event::ModelMessage{std::string(text_of(member(block, "input", "summary")))}});
      } else if (type == "tool_result" && member(block, "name") != "submit_and_exit") {
        read_result(block, out);
      }
    }
    if (const json::value& metrics = member(message, "metrics"); metrics.is_object()) {
      Request request;
      request.input_tokens = count_of(member(metrics, "inputTokens"));
      request.output_tokens = count_of(member(metrics, "outputTokens"));
      request.cached_tokens = count_of(member(metrics, "cacheReadTokens"));
      out.push_back({event::Usage{request}, id});
    }
    if (ends_turn) out.push_back({event::TurnEnded{event::EndedBy::model}});
    is_running = is_running && !ends_turn;
    return out;
  }
};

bool read(const RecordFile& record, EventSink& sink) {
  const json::value file = parse_row(record.files.read(record.path, largest_file).value_or(""));
  if (!member(file, "messages").is_array()) return false;
  Translator translator{record, beside(record.files, record.path, ".json")};
  const json::value compaction = member(file, "agent") == "lead"
                                     ? beside(record.files, record.path, ".compaction.json")
                                     : nullptr;
  const auto left = elements_of(member(compaction, "messages"));
  const bool* attended = member(translator.about, "interactive").if_bool();
  sink.add({event::SessionDescribed{
      .directory = optional_text(member(translator.about, "cwd")),
      .attended = attended != nullptr ? std::optional(*attended) : std::nullopt}});
  event::CompactionEnded ended;
  const auto messages = elements_of(member(file, "messages"));
  const json::value none;
  for (std::size_t count = 1; count <= messages.size(); ++count) {
    const json::value& message = messages[count - 1];
    const Timestamp at = time_in(member(message, "ts"));
    const auto is_it = [&](const json::value& each) {
      return member(each, "id") == member(message, "id");
    };
    const bool is_kept = member(message, "role") == "user" && std::ranges::any_of(left, is_it);
    const std::string bytes = serialize_json(message);
    sink.next_row(bytes);
    for (Event& each :
         translator.events_of(message, count < messages.size() ? messages[count] : none)) {
      if (is_kept && each.as<event::TurnEnded>() == nullptr) ended.kept.push_back(each);
      // So that a call and its result each have a place.
      if (each.as<event::ToolCall>() != nullptr || each.as<event::ToolResult>() != nullptr)
        sink.next_row(bytes);
      each.at = at;
      sink.add(std::move(each));
    }
    sink.add({event::Mark{}, fmt::format("{}:{}", at, text_of(member(message, "id"))), at});
    if (member(compaction, "source_message_count") != count || left.empty()) continue;
    const json::value& head = member(left.front(), "metadata");
    const auto key =
        std::max(time_in(member(head, "generatedAt")), count_of(member(head, "messagesRemoved")));
    sink.add({std::exchange(ended, {}), std::to_string(key), at});
    if (const auto summary = optional_text(member(head, "summary")))
      sink.add({event::Summarized{*summary}, {}, at});
  }
  return true;
}

bool recognizes(std::string_view start) {
  return start.starts_with("{\n  \"version\": 1,\n  \"updated_at\"") &&
         start.find("\n  \"agent\": ") != std::string_view::npos;
}

FoundRecords find(const Files& files, const fs::path& host_folder) {
  const fs::path moved = locate("$CLINE_SESSION_DATA_DIR|$CLINE_DATA_DIR/sessions");
  FoundRecords found;
  for (const fs::path& file : files_at_depth(
           files, moved.empty() ? host_folder / "data/sessions" : moved, 1, ".messages.json")) {
    const std::string session = file.parent_path().filename();
    const std::string name = file.stem().stem();
    const json::value about = beside(files, file, ".json");
    found.push_back({name == session ? name : fmt::format("{}__{}", session, name), file,
                     std::string(text_of(member(about, "cwd"))),
                     name == session ? std::nullopt : std::optional(session),
                     files.modified(file)});
  }
  return found;
}

}  // namespace

constexpr RecordFormat format{"cline", recognizes, read, find};

}  // namespace reprise::hosts::cline
