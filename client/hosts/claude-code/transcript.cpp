#include "client/hosts/claude-code/transcript.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "client/hook/host_settings.hpp"
#include "client/hook/transcript.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/hosts/claude-code/thread.hpp"

namespace reprise::hosts::claude_code {
namespace {

constexpr std::size_t launches_kept = 16;
constexpr Timestamp longest_compaction = Timestamp{10} * 60 * 1000;
constexpr std::string_view folder_lead = "Base directory for this skill: ";

/// The words just before the note that ends a skill which was cut.
std::string last_words(std::string_view text) {
  constexpr std::size_t enough = 120;
  text = trim(text.substr(0, text.rfind('[')));
  text.remove_prefix(text.size() - std::min(text.size(), enough));
  while (!text.empty() && !first_code_point(text).valid) text.remove_prefix(1);
  return std::string(text);
}

std::int64_t input_of(const json::value& usage) {
  return count_of(member(usage, "input_tokens")) +
         count_of(member(usage, "cache_read_input_tokens")) +
         count_of(member(usage, "cache_creation_input_tokens"));
}

/// A request's figures are the sums of its iterations, of which each has read the whole context.
std::optional<std::int64_t> context_after_iterations(const json::value& usage) {
  std::optional<std::int64_t> size;
  for (const json::value& each : elements_of(member(usage, "iterations"))) {
    if (member(each, "type") == "message")
      size = input_of(each) + count_of(member(each, "output_tokens"));
  }
  return size;
}

void read_usage(const json::value& row, const Bookmark& mark, Findings& findings) {
  const json::value& usage = member(row, "message", "usage");
  const std::optional<Timestamp> time = time_of(row);
  if (time && time < mark.forked_at) return;
  const bool late = mark.compacted_at && time < mark.compacted_at &&
                    time > *mark.compacted_at - longest_compaction;
  findings.add_usage({.input_tokens = input_of(usage),
                      .output_tokens = count_of(member(usage, "output_tokens")),
                      .cached_tokens = count_of(member(usage, "cache_read_input_tokens")),
                      .before_compaction = late,
                      .key = optional_text(member(row, "message", "id")),
                      .model = optional_text(member(row, "message", "model")),
                      .context_tokens = context_after_iterations(usage)},
                     time);
}

bool is_tool_result(const json::value& block) {
  return member(block, "type") == "tool_result";
}

void note_launch(Bookmark& mark, std::string_view id, std::string_view name) {
  std::vector<Launch>& launches = mark.launches ? *mark.launches : mark.launches.emplace();
  if (launches.size() == launches_kept) launches.erase(launches.begin());
  launches.push_back({std::string(id), std::string(name)});
  if (mark.awaited_skills) std::erase(*mark.awaited_skills, name);
}

/// The name of the launch that `row` has the text of.
std::optional<std::string> take_launch(Bookmark& mark, const json::value& row) {
  if (!mark.launches) return std::nullopt;
  const std::string_view id = text_of(
      member(row, row.as_object().contains("sourceToolUseID") ? "sourceToolUseID" : "parentUuid"));
  const auto launch = std::ranges::find(*mark.launches, id, &Launch::id);
  if (launch == mark.launches->end()) return std::nullopt;
  std::string name = std::move(launch->name);
  mark.launches->erase(launch);
  return name;
}

}  // namespace

void TranscriptReader::read(const json::value& row, std::int64_t start, Findings& findings) {
  if (member(row, "rewound") == true) go_on_from(text_of(member(row, "leafUuid")), start, findings);
  if (member(row, "uuid").is_string()) follow_chain(row, start, findings);
  if (member(row, "subtype") == "compact_boundary") read_boundary(row, start, findings);
  if (member(row, "isCompactSummary") == true && findings.boundary)
    findings.boundary->summary = text_of_blocks(member(row, "message", "content"));
  if (member(row, "type") == "assistant") {
    read_usage(row, mark_, findings);
    const std::optional<std::string> id = optional_text(member(row, "message", "id"));
    if (std::exchange(mark_.answer, id) != id) mark_.answer_from = start;
    for (const json::value& origin :
         {member(row, "requestSessionId"), member(row, "forkedFrom", "sessionId")}) {
      if (origin.is_string()) source = text_of(origin);
    }
  }
  read_content(row, findings);
}

Findings TranscriptReader::read_again(ByteRange range, const json::value* ids) const {
  Bookmark mark;
  std::optional<std::vector<OpenCall>> calls;
  SkillReads reads(files_, locate("~", variables_), calls);
  TranscriptReader reader(files_, file_, mark, reads, variables_);
  Findings findings;
  static_cast<void>(read_rows(files_, file_, range, [&](const json::value& row, std::int64_t) {
    if (ids == nullptr || std::ranges::count(elements_of(*ids), member(row, "uuid")) > 0)
      reader.read_content(row, findings);
  }));
  return findings;
}

void TranscriptReader::read_content(const json::value& row, Findings& findings) {
  const std::size_t subagents = findings.subagents.size();
  read_thread(row, findings);
  // A fork has its source's, which it cannot reach.
  if (time_of(row) < mark_.forked_at) findings.subagents.resize(subagents);
  const std::string_view type = text_of(member(row, "type"));
  if (type == "attachment") return read_attachment(row, findings);
  if (type != "user" && type != "assistant") return;
  const json::value& content = member(row, "message", "content");
  if (member(row, "isMeta") == true) return read_loads(row, findings);

  const fs::path directory = text_of(member(row, "cwd"));
  const std::string_view text =
      text_of(elements_of(content).empty() ? content : member(content.at(0), "text"));
  if (type == "user" && member(row, "promptId") == mark_.awaited.value_or("-").c_str())
    mark_.awaited.reset();
  if (const auto name = command_in(text)) note_launch(mark_, text_of(member(row, "uuid")), *name);
  if (type == "user" && text.starts_with("<bash-stdout>"))
    findings.add_given(reads_.attached(std::string(text), {}, directory), time_of(row));
  for (const json::value& block : elements_of(content)) {
    const std::string_view tool = text_of(member(block, "name"));
    if (const auto file = optional_text(member(block, "input", "file_path")))
      (mark_.recent ? *mark_.recent : mark_.recent.emplace()).note_use(*file);
    if (tool == "Skill") {
      note_launch(mark_, text_of(member(block, "id")), text_of(member(block, "input", "skill")));
    } else if (member(block, "type") == "tool_use" && profile.may_show_files(tool)) {
      reads_.called(text_of(member(block, "id")), tool, member(block, "input"), directory);
    } else if (is_tool_result(block)) {
      const std::string_view id = text_of(member(block, "tool_use_id"));
      if (mark_.awaited == id) mark_.awaited.reset();
      findings.add_given(reads_.answered(id, text_of_blocks(member(block, "content"))),
                         time_of(row));
    }
  }
}

/// A row whose content is a string is only a remark, such as that a skill is loaded already.
void TranscriptReader::read_loads(const json::value& row, Findings& findings) {
  const auto blocks = elements_of(member(row, "message", "content"));
  if (blocks.empty()) return;
  const auto preloaded = command_in(text_of(member(blocks.front(), "text")));
  const std::optional<std::string> name =
      preloaded ? std::optional<std::string>(*preloaded) : take_launch(mark_, row);
  const std::string text =
      text_of_blocks(json::array(blocks.begin() + (preloaded ? 1 : 0), blocks.end()));
  if (!name && !text.starts_with(folder_lead)) return;
  ContextItem load = load_of(name.value_or(""), text, row);
  // The host restores neither what a subagent started with, nor what a fork's source loaded.
  if (preloaded || time_of(row) < mark_.forked_at) load.host_lead.reset();
  findings.add_given(std::move(load), time_of(row));
}

ContextItem TranscriptReader::load_of(std::string_view name, std::string_view text,
                                      const json::value& row) const {
  ContextItem load{.seen_as = Channel::command, .host_lead = 0};
  if (!name.empty()) load.name = name;
  if (text.starts_with(folder_lead)) {
    const std::string_view line = take_line(text);
    load.path = line.substr(folder_lead.size());
    load.seen_as = Channel::skill;
    load.host_lead = utf16_length(line) + 1;
  } else {
    // Only a command's file says whether it is one-shot.
    std::string file = fmt::format("commands/{}.md", name);
    std::ranges::replace(file, ':', '/');
    load.files = {locate(profile.folder, variables_) / file};
    for (const fs::path& folder : upwards(text_of(member(row, "cwd"))))
      load.files->push_back(folder / ".claude" / file);
  }
  load.text = text;
  return load;
}

void TranscriptReader::read_attachment(const json::value& row, Findings& findings) {
  const json::value& attachment = member(row, "attachment");
  const json::value& content = member(attachment, "content");
  const std::string_view type = text_of(member(attachment, "type"));
  if (type == "hook_additional_context") {
    for (const json::value& text : elements_of(content)) findings.add_injected(text_of(text));
  } else if (type == "file") {
    findings.add_given(reads_.attached(std::string(text_of(member(content, "file", "content"))),
                                       member(attachment, "filename"), "/"),
                       time_of(row));
  } else if (type == "nested_memory") {
    const ContextItem file{.path = optional_text(member(content, "path")),
                           .text = optional_text(member(content, "content")),
                           .seen_as = Channel::instructions};
    findings.add_given(file, time_of(row));
    if (mark_.recent && file.path) mark_.recent->note_instructions(*file.path);
    if (findings.boundary && !findings.boundary->answered)
      findings.boundary->restored.push_back(file);
  }
  if (type != "invoked_skills" || !findings.boundary) return;
  for (const json::value& skill : elements_of(member(attachment, "skills"))) {
    const std::string_view text = text_of(member(skill, "content"));
    ContextItem item = load_of(text_of(member(skill, "name")), text, row);
    item.host_restores = true;
    if (text.ends_with("full text]")) {
      item.cut_at = utf16_length(text);
      item.cut_after = last_words(text);
    }
    findings.boundary->restored.push_back(item);
    findings.present.push_back(std::move(item));
  }
}

void TranscriptReader::read_boundary(const json::value& row, std::int64_t start,
                                     Findings& findings) {
  findings.add_boundary(std::string(text_of(member(row, "uuid"))), start);
  if (!findings.boundary) return;
  findings.boundary->time = time_of(row);
  mark_.recent.reset();
  mark_.answer.reset();
  mark_.answer_from.reset();
  const json::value& kept = member(row, "compactMetadata", "preservedMessages", "uuids");
  if (elements_of(kept).empty() || !mark_.kept_from) return;
  Findings earlier = read_again({*mark_.kept_from, start}, &kept);
  findings.present = std::move(earlier.present);
  findings.held = std::move(earlier.held);
  findings.boundary->restored = findings.present;
}

/// Each row names the one that it follows. A rewind leaves the undone rows in the file.
void TranscriptReader::follow_chain(const json::value& row, std::int64_t start,
                                    Findings& findings) {
  const std::optional<Timestamp> time = time_of(row);
  if (time && time < mark_.forked_at) copied_until = std::max(copied_until, time);
  // Rows are read a second time from a compaction on, until a request has followed it.
  if (start <= mark_.prompt_from && start > 0) return;
  const json::value& parent = member(row, "parentUuid");
  const bool is_users =
      member(row, "type") == "user" && member(row, "isCompactSummary") != true &&
      std::ranges::none_of(elements_of(member(row, "message", "content")), is_tool_result);
  if ((is_users || member(row, "type") == "attachment") && row.as_object().contains("parentUuid"))
    go_on_from(text_of(parent), start, findings);
  if (is_users && member(row, "isMeta") != true) mark_.prompt_from = start;
  mark_.last_row = text_of(member(row, "uuid"));
  mark_.last_row_at = std::max(mark_.last_row_at, time);
}

/// The conversation goes on after the row `parent`, or from its start if that is empty.
void TranscriptReader::go_on_from(std::string_view parent, std::int64_t start, Findings& findings) {
  // Parallel tool calls branch too, but never from before the last prompt.
  if (!mark_.prompt_from || parent == mark_.last_row ||
      time_of_row(parent, {*mark_.prompt_from, start}))
    return;
  const std::optional<Timestamp> time = parent.empty() ? 0 : time_of_row(parent, {0, start});
  if (!time) return;
  findings.add_rewind(*time, mark_.last_row_at.value_or(0));
  mark_.last_row = parent;
  mark_.answer_from.reset();
}

std::optional<Timestamp> TranscriptReader::time_of_row(std::string_view id, ByteRange range) const {
  const std::string field = fmt::format(R"("uuid":"{}")", id);
  std::optional<Timestamp> time;
  static_cast<void>(files_.read_lines(file_, range, [&](std::string_view line, std::int64_t) {
    if (time || line.find(field) == std::string_view::npos) return;
    if (const json::value row = parse_row(line); text_of(member(row, "uuid")) == id)
      time = time_of(row);
  }));
  return time;
}

std::optional<std::int64_t> context_tokens_in(const Files& files, const fs::path& transcript,
                                              std::int64_t offset) {
  Findings findings;
  static_cast<void>(
      read_rows(files, transcript, {offset},
                [&](const json::value& row, std::int64_t) { read_usage(row, {}, findings); }));
  if (findings.usage.empty()) return std::nullopt;
  const Request& last = findings.usage.back();
  return last.context_tokens.value_or(last.input_tokens + last.output_tokens);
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
