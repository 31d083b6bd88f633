#include "client/hosts/claude-code/reader.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/utf8.hpp"
#include "client/hosts/claude-code/reader_clearing.hpp"
#include "client/hosts/claude-code/reader_kinds.hpp"
#include "client/hosts/claude-code/reader_messages.hpp"
#include "client/transcript/rows.hpp"
#include "proto/version.hpp"

namespace reprise::hosts::claude_code {
namespace {

constexpr std::string_view folder_lead = "Base directory for this skill: ";

/// The words just before the note that ends a skill which was cut.
std::string last_words(std::string_view text) {
  constexpr std::size_t enough = 120;
  text = trim(text.substr(0, text.rfind('[')));
  text.remove_prefix(text.size() - std::min(text.size(), enough));
  while (!text.empty() && !first_code_point(text).valid) text.remove_prefix(1);
  return std::string(text);
}

bool is_tool_result(const json::value& block) {
  return member(block, "type") == "tool_result";
}

/// Without parsing the row. Its own id comes after its message.
std::string_view id_of_line(std::string_view line) {
  constexpr std::string_view lead = R"("uuid":")";
  // A tool's long output may follow it, on which this is many times as fast as `rfind`.
  static const std::boyer_moore_horspool_searcher backwards(lead.rbegin(), lead.rend());
  const auto found = std::search(line.rbegin(), line.rend(), backwards);
  if (found == line.rend()) return {};
  line = {found.base(), line.end()};
  return line.substr(0, line.find('"'));
}

}  // namespace

void TranscriptReader::read(const json::value& row, std::int64_t start, Events& out) {
  if (record.agent.empty() && member(row, "isSidechain") == true) return;
  if (std::optional<std::string> kind = unknown_kind_of(row))
    out.push_back({event::RowSkipped{.kind = std::move(*kind)}});
  if (std::optional<std::string> tool = recall_tool_in(row))
    out.push_back({event::SessionDescribed{.recall_tool = std::move(tool)}});
  const std::optional<std::string> id = optional_text(member(row, "uuid"));
  if (id && !state.last_row) {
    out.push_back({event::SessionDescribed{.directory = optional_text(member(row, "cwd")),
                                           .attended = member(row, "entrypoint") != "sdk-cli"}});
  }

  follow_chain(row, out);
  follow_queue(row, start, out);
  if (member(row, "type") == "assistant") follow_answer(row, start);
  if (member(row, "subtype") == "compact_boundary") read_boundary(row, start, out);
  const auto earlier = std::ssize(out);
  read_content(row, out);
  follow_clearing(row, start, out);
  // A fork's source has counted those requests, and the fork cannot reach those subagents.
  if (is_copy(row)) {
    const auto is_sources = [](const Event& each) {
      return each.as<event::Usage>() != nullptr || each.as<event::SubagentChanged>() != nullptr;
    };
    out.erase(std::remove_if(out.begin() + earlier, out.end(), is_sources), out.end());
    if (origin && id) origin->until = id;
  }
  if (!id) return;
  out.push_back({event::Mark(), id});
  state.last_row = id;
}

bool TranscriptReader::skim(std::string_view line, std::int64_t /*start*/, Events& out) {
  // Rows name their kind early on, and one that is long is nearly always a tool's.
  const auto begins_with = [start = line.substr(0, 600)](std::string_view part) {
    return start.find(part) != std::string_view::npos;
  };
  const bool is_result = begins_with("\"tool_use_id\"") || begins_with("\"tool_result\"");
  if (!is_result && (begins_with("\"user\"") || begins_with("\"attachment\"") ||
                     begins_with("\"rewound\"") || begins_with("\"queue-operation\"")))
    return false;
  if (const std::string_view id = begins_with("\"parentUuid\"") ? id_of_line(line) : "";
      !id.empty()) {
    state.last_row = id;
    out.push_back({event::Mark(), state.last_row});
  }
  return true;
}

/// Each row names the one that it follows. A rewind leaves the undone rows in the file.
void TranscriptReader::follow_chain(const json::value& row, Events& out) {
  const bool is_users =
      member(row, "type") == "user" && member(row, "isCompactSummary") != true &&
      std::ranges::none_of(elements_of(member(row, "message", "content")), is_tool_result);
  const bool is_announced = member(row, "rewound") == true;
  const bool may_branch = is_announced || ((is_users || member(row, "type") == "attachment") &&
                                           row.as_object().contains("parentUuid"));
  const auto parent = optional_text(member(row, is_announced ? "leafUuid" : "parentUuid"));
  if (may_branch && state.last_prompt && parent != state.last_row) {
    out.push_back({event::Rewound{.to = parent, .if_before = state.last_prompt}});
    if (is_announced) state.last_row = parent;
    if (is_announced || (is_users && member(row, "isMeta") != true)) state.answer_from.reset();
  }
  if (!is_users || member(row, "isMeta") == true) return;
  state.last_prompt = optional_text(member(row, "uuid"));
  state.turn = optional_text(member(row, "promptId"));
}

void TranscriptReader::follow_answer(const json::value& row, std::int64_t start) {
  const std::optional<std::string> id = optional_text(member(row, "message", "id"));
  if (std::exchange(state.answer, id) != id) {
    if (state.summary_began && !state.tail_from && time_of(row) > state.summary_began)
      state.tail_from = state.answer_from.value_or(start);
    state.answer_from = start;
  }
  for (const json::value& source :
       {member(row, "requestSessionId"), member(row, "forkedFrom", "sessionId")}) {
    if (source.is_string() && is_copy(row)) origin = {std::string(text_of(source))};
  }
}

/// Before about version 2.1.100, only these rows have a message that was typed during a turn.
void TranscriptReader::follow_queue(const json::value& row, std::int64_t start, Events& out) {
  constexpr std::size_t most_queued = 32;
  if (const auto version = optional_text(member(row, "version")))
    state.records_queued = !is_newer("2.1.100", *version);
  if (member(row, "type") != "queue-operation" || state.records_queued != false) return;
  std::vector<std::int64_t>& queued = state.queued ? *state.queued : state.queued.emplace();
  const json::value& operation = member(row, "operation");
  if (operation == "popAll") queued.clear();
  if (operation == "enqueue") queued.push_back(start);
  keep_last(queued, most_queued);
  if (operation == "enqueue" || queued.empty()) return;
  const std::int64_t first = queued.front();
  queued.erase(queued.begin());
  if (operation != "remove") return;  // It begins a turn, and then has a row as any prompt.
  static_cast<void>(read_rows(
      record.files, record.path, {first, first + 1}, [&](const json::value& waiting, std::int64_t) {
        std::string text = text_of_blocks(member(waiting, "content"));
        if (!text.starts_with('<') && !text.starts_with("{\""))
          out.push_back({event::UserMessage{.text = std::move(text), .joins_turn = true},
                         fmt::format("queued {}", first)});
      }));
}

void TranscriptReader::read_content(const json::value& row, Events& out) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& content = member(row, "message", "content");
  if (type == "queue-operation" || member(row, "attachment", "type") == "queued_command") {
    read_queued(row, out);
  } else if (type == "attachment") {
    read_attachment(row, out);
  } else if (type == "system") {
    if (member(row, "subtype") == "turn_duration") out.push_back({event::TurnEnded()});
    if (member(row, "subtype") == "stop_hook_summary")
      out.push_back({event::TurnEnded{event::EndedBy::model}});
  } else if (member(row, "isCompactSummary") == true) {
    out.push_back({event::Summarized{text_of_blocks(content)}});
  } else if (member(row, "isMeta") == true) {
    read_loads(row, out);
  } else if (type == "user") {
    const auto blocks = elements_of(content);
    if (const auto name = command_in(text_of(blocks.empty() ? content : member(blocks[0], "text"))))
      note_launch(text_of(member(row, "uuid")), *name);
    read_user_row(row, out);
  } else if (type == "assistant") {
    for (const json::value& block : elements_of(content)) note_call(block);
    read_assistant_row(row, out);
  }
}

void TranscriptReader::note_call(const json::value& block) {
  if (const auto file = optional_text(member(block, "input", "file_path")))
    (state.recent ? *state.recent : state.recent.emplace()).note_use(*file);
  if (member(block, "name") == "Skill")
    note_launch(text_of(member(block, "id")), text_of(member(block, "input", "skill")));
}

void TranscriptReader::note_launch(std::string_view id, std::string_view name) {
  constexpr std::size_t most_launches = 16;
  std::vector<Launch>& launches = state.launches ? *state.launches : state.launches.emplace();
  launches.push_back({std::string(id), std::string(name)});
  keep_last(launches, most_launches);
}

/// The name of the launch that `row` has the text of.
std::optional<std::string> TranscriptReader::take_launch(const json::value& row) {
  if (!state.launches) return std::nullopt;
  const std::string_view id = text_of(
      member(row, row.as_object().contains("sourceToolUseID") ? "sourceToolUseID" : "parentUuid"));
  const auto launch = std::ranges::find(*state.launches, id, &Launch::id);
  if (launch == state.launches->end()) return std::nullopt;
  std::string name = std::move(launch->name);
  state.launches->erase(launch);
  return name;
}

/// A row whose content is a string is only a remark, such as that a skill is loaded already.
void TranscriptReader::read_loads(const json::value& row, Events& out) {
  const auto blocks = elements_of(member(row, "message", "content"));
  if (blocks.empty()) return;
  const auto preloaded = command_in(text_of(member(blocks.front(), "text")));
  const std::optional<std::string> name =
      preloaded ? std::optional<std::string>(*preloaded) : take_launch(row);
  const std::string text =
      text_of_blocks(json::array(blocks.begin() + (preloaded ? 1 : 0), blocks.end()));
  if (!name && !text.starts_with(folder_lead)) return;
  event::Instructions load = load_of(name.value_or(""), text, row);
  // The host restores neither what a subagent started with, nor what a fork's source loaded.
  if (preloaded || is_copy(row)) load.copy_offset.reset();
  out.push_back({std::move(load)});
}

event::Instructions TranscriptReader::load_of(std::string_view name, std::string_view text,
                                              const json::value& row) const {
  event::Instructions load{.channel = Channel::command, .copy_offset = 0};
  if (!name.empty()) load.name = name;
  if (text.starts_with(folder_lead)) {
    const std::string_view line = take_line(text);
    load.path = line.substr(folder_lead.size());
    load.channel = Channel::skill;
    load.copy_offset = utf16_length(line) + 1;
  } else {
    // Only a command's file says whether it is one-shot.
    std::string file = fmt::format("commands/{}.md", name);
    std::ranges::replace(file, ':', '/');
    load.files = {record.host_folder / file};
    for (const fs::path& folder : upwards(text_of(member(row, "cwd"))))
      load.files->push_back(folder / ".claude" / file);
  }
  load.text = text;
  return load;
}

void TranscriptReader::read_attachment(const json::value& row, Events& out) {
  const json::value& attachment = member(row, "attachment");
  const json::value& content = member(attachment, "content");
  const std::string_view type = text_of(member(attachment, "type"));
  if (type == "hook_additional_context") {
    for (const json::value& text : elements_of(content))
      out.push_back({event::Injected{std::string(text_of(text))}});
  } else if (type == "file") {
    out.push_back(
        {event::Attachment{.text = std::string(text_of(member(content, "file", "content"))),
                           .origin = optional_text(member(attachment, "filename"))}});
  } else if (type == "goal_status") {
    const bool is_over = member(attachment, "met") == true || member(attachment, "failed") == true;
    out.push_back(
        {event::GoalChanged{is_over ? "" : std::string(text_of(member(attachment, "condition")))}});
  } else if (type == "nested_memory") {
    const std::optional<std::string> path = optional_text(member(content, "path"));
    out.push_back({event::Instructions{.channel = Channel::instructions,
                                       .path = path,
                                       .text = optional_text(member(content, "content"))}});
    if (state.recent && path) state.recent->note_instructions(*path);
  } else if (type == "invoked_skills") {
    for (const json::value& skill : elements_of(member(attachment, "skills"))) {
      const std::string_view text = text_of(member(skill, "content"));
      event::Instructions copy = load_of(text_of(member(skill, "name")), text, row);
      copy.restored = true;
      if (text.ends_with("full text]")) copy.cut_after = last_words(text);
      out.push_back({std::move(copy)});
    }
  }
}

void TranscriptReader::read_boundary(const json::value& row, std::int64_t start, Events& out) {
  if (member(row, "compactMetadata", "trigger") == "manual") out.push_back({event::TurnEnded()});
  Spared spared = spared_by(row, start);
  out.push_back(
      {event::CompactionEnded{std::move(spared.content)}, optional_text(member(row, "uuid"))});
  state.context_from = spared.from;
  state.recent.reset();
  state.answer.reset();
  state.answer_from = state.tail_from = state.summary_began = state.cleared = std::nullopt;
}

void TranscriptReader::follow_clearing(const json::value& row, std::int64_t start, Events& out) {
  const std::int64_t cleared = cleared_by_api(row);
  const bool has_cleared_more = cleared > state.cleared.value_or(0);
  if (has_cleared_more) state.cleared = cleared;
  if (has_cleared_more || names_cleared_results(row))
    out.push_back({event::ContextTrimmed{read_again({state.context_from.value_or(0), start + 1})}});
}

Events TranscriptReader::foresee_kept(std::int64_t end) const {
  Events kept = read_again({state.tail_from.value_or(state.answer_from.value_or(end))});
  std::ranges::move(state.recent.value_or(RecentFiles()).restored(record.files),
                    std::back_inserter(kept));
  return kept;
}

TranscriptReader::Spared TranscriptReader::spared_by(const json::value& boundary,
                                                     std::int64_t start) const {
  std::set<std::string_view> ids;
  for (const json::value& id :
       elements_of(member(boundary, "compactMetadata", "preservedMessages", "uuids")))
    ids.insert(text_of(id));
  Spared spared{.from = start};
  if (ids.empty()) return spared;
  TranscriptReader reader(record);
  const auto visit = [&](std::string_view line, std::int64_t at) {
    const json::value row = ids.contains(id_of_line(line)) ? parse_row(line) : json::value();
    if (!row.is_object()) return;
    spared.from = std::min(spared.from, at);
    reader.read_content(row, spared.content);
  };
  // A summary of only a part may spare rows that an earlier compaction has spared too.
  static_cast<void>(
      record.files.read_lines(record.path, {state.context_from.value_or(0), start}, visit));
  return spared;
}

Events TranscriptReader::read_again(ByteRange range) const {
  TranscriptReader reader(record);
  Events events;
  const auto visit = [&](const json::value& row, std::int64_t start) {
    if (member(row, "subtype") == "compact_boundary") events = spared_by(row, start).content;
    reader.read_content(row, events);
    clear_results(row, events);
  };
  static_cast<void>(read_rows(record.files, record.path, range, visit));
  return events;
}

bool TranscriptReader::is_copy(const json::value& row) const {
  const std::optional<Timestamp> time = state.forked_at ? time_of(row) : std::nullopt;
  return time && time < state.forked_at;
}

std::optional<std::int64_t> context_tokens_in(const Files& files, const fs::path& transcript,
                                              std::int64_t offset) {
  std::optional<std::int64_t> tokens;
  static_cast<void>(
      read_rows(files, transcript, {offset}, [&](const json::value& row, std::int64_t) {
        Events events;
        read_assistant_row(row, events);
        if (const auto* usage = events.empty() ? nullptr : events.front().as<event::Usage>()) {
          const Request& last = usage->request;
          tokens = last.context_tokens.value_or(last.input_tokens + last.output_tokens);
        }
      }));
  return tokens;
}

std::optional<bool> is_partial_summary(const Files& files, fs::path transcript, Timestamp since) {
  const fs::path record =
      transcript.replace_extension() / "subagents/model-calls/calls.jsonl.record";
  std::optional<bool> is_partial;
  static_cast<void>(read_rows(files, record, {}, [&](const json::value& row, std::int64_t) {
    const std::string_view request = text_of(member(row, "message", "content"));
    if (request.empty() || time_of(row) < since) return;
    is_partial = request.find("RECENT portion") != std::string_view::npos ||
                 request.find("newer messages that build on") != std::string_view::npos;
  }));
  return is_partial;
}

}  // namespace reprise::hosts::claude_code
