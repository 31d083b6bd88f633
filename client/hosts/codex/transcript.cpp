#include "client/hosts/codex/transcript.hpp"

#include "base/text/digest.hpp"
#include "client/hosts/codex/host.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

/// Two kinds of row report each request. The running total is what they share, and so is the key.
void add_usage(const json::value& request, const json::value& running_total,
               std::optional<Timestamp> time, Findings& findings) {
  // After a compaction, one row has no input and only a guess at the new size.
  if (count_of(member(request, "input_tokens")) == 0) return;
  findings.add_usage({.input_tokens = count_of(member(request, "input_tokens")),
                      .output_tokens = count_of(member(request, "output_tokens")),
                      .cached_tokens = count_of(member(request, "cached_input_tokens")),
                      .key = serialize_json(member(running_total, "total_tokens"))},
                     time);
}

/// The skill that a `$name` in a prompt has added as a message of its own.
std::optional<ContextItem> mentioned_skill(std::string_view text) {
  constexpr std::string_view path_end = "</path>\n";
  const auto body = enclosed(text, path_end, "\n</skill>");
  if (!text.starts_with("<skill>\n<name>") || !body) return std::nullopt;
  const std::string_view head = text.substr(0, text.find(path_end) + path_end.size());
  return ContextItem{.name = std::string(enclosed(head, "<name>", "</name>").value_or("")),
                     .path = std::string(enclosed(head, "<path>", "</path>").value_or("")),
                     .text = std::string(*body),
                     .seen_as = Channel::skill};
}

/// A message's text, without the tags that stand around its images.
std::string typed_in(const json::value& message) {
  json::array typed;
  for (const json::value& block : elements_of(member(message, "content"))) {
    const std::string_view text = text_of(member(block, "text"));
    if (!text.starts_with("<image") && text != "</image>") typed.push_back(block);
  }
  return text_of_blocks(typed);
}

/// An entry of the conversation.
void read_item(const json::value& item, std::optional<Timestamp> time, const fs::path& directory,
               SkillReads& reads, Findings& findings) {
  const std::string_view type = text_of(member(item, "type"));
  const std::string_view call = text_of(member(item, "call_id"));
  const std::string_view tool = text_of(member(item, "name"));
  if (type.ends_with("_call") && profile.may_show_files(tool)) {
    const json::value& script = member(item, "input");
    reads.called(call, tool,
                 script.is_string() ? script : parse_row(text_of(member(item, "arguments"))),
                 directory);
  } else if (type.ends_with("_call_output")) {
    findings.add_given(reads.answered(call, text_of_output(member(item, "output"))), time);
  }
  for (const json::value& block : elements_of(member(item, "content"))) {
    const std::string_view text = text_of(member(block, "text"));
    if (member(item, "role") == "developer") findings.add_injected(text);
    if (member(item, "role") != "user") continue;
    findings.add_given(text.starts_with("<user_shell_command>")
                           ? reads.attached(std::string(text), {}, directory)
                           : mentioned_skill(text),
                       time);
  }
}

}  // namespace

std::string text_of_output(const json::value& output) {
  std::string text(text_of(output));
  for (const json::value& block : elements_of(output)) {
    const std::string_view part = text_of(member(block, "text"));
    const json::value printed = part.starts_with('{') ? parse_row(part) : json::value();
    const json::value& inner = member(printed, "output");
    text.append(inner.is_string() ? text_of(inner) : part).append("\n");
  }
  return text;
}

std::optional<Base> base_in(const json::value& row) {
  const json::value& payload = member(row, "payload");
  Base base{.thread = std::string(text_of(member(payload, "history_base", "thread_id"))),
            .forked_from = optional_text(member(payload, "forked_from_id")),
            .time = time_of(row).value_or(0)};
  if (member(row, "type") != "session_meta") return std::nullopt;
  const std::int64_t* offset = member(payload, "history_base", "end_byte_offset").if_int64();
  if (offset != nullptr && *offset > 0) base.offset = *offset;
  return base;
}

void TranscriptReader::read(const json::value& row, std::int64_t start, const fs::path& directory,
                            Findings& findings) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& payload = member(row, "payload");
  if (type == "token_usage_record")
    add_usage(member(payload, "usage"), member(payload, "thread_token_usage"), time_of(row),
              findings);
  if (member(payload, "type") == "token_count") {
    const json::value& info = member(payload, "info");
    add_usage(member(info, "last_token_usage"), member(info, "total_token_usage"), time_of(row),
              findings);
    if (const std::int64_t window = count_of(member(info, "model_context_window")))
      context_window = window;
  }
  if (type == "compacted") {
    findings.add_boundary(std::to_string(start), start);
    if (!findings.boundary) return;
    auto& boundary = *findings.boundary;
    boundary.time = time_of(row);
    boundary.summary = optional_text(member(payload, "message"));
    Findings kept;
    for (const json::value& item : elements_of(member(payload, "replacement_history"))) {
      read_item(item, {}, directory, reads, kept);
      if (member(item, "role") == "user") findings.hold_words(short_digest(typed_in(item)));
    }
    findings.present = boundary.restored = kept.given;
  }
  if (type == "response_item") read_item(payload, time_of(row), directory, reads, findings);
}

}  // namespace reprise::hosts::codex
