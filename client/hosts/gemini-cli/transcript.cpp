#include "client/hosts/gemini-cli/transcript.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "client/hosts/gemini-cli/thread.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

/// The files of instructions that the host has appended to a result, such as a subfolder's.
void read_discovered_files(std::string_view output, std::optional<Timestamp> time,
                           Findings& findings) {
  constexpr std::string_view lead = "\n--- Context from: ";
  output =
      enclosed(output, "\n--- Newly Discovered Project Context ---", "--- End Project Context ---")
          .value_or("");
  for (std::size_t at = 0; (at = output.find(lead)) != std::string_view::npos;) {
    output.remove_prefix(at + lead.size());
    const std::string_view heading = take_line(output);
    const std::size_t end = output.find(std::string("\n--- End of Context from: ").append(heading));
    findings.add_given(ContextItem{.path = std::string(heading.substr(0, heading.rfind(" ---"))),
                                   .text = std::string(output.substr(0, end)),
                                   .seen_as = Channel::instructions},
                       time);
    output.remove_prefix(std::min(end, output.size()));
  }
}

/// The calls and the results of a message.
void read_tools(const json::value& message, const fs::path& directory, SkillReads& reads,
                Findings& findings) {
  const auto note = [&](const json::value& call) {
    const std::string_view tool = text_of(member(call, "name"));
    if (!tool.empty() && profile.may_show_files(tool) && member(call, "result").is_null())
      reads.called(text_of(member(call, "id")), tool, member(call, "args"), directory);
  };
  for (const json::value& call : elements_of(member(message, "toolCalls"))) note(call);
  for (const json::value& part : elements_of(member(message, "content"))) {
    note(member(part, "functionCall"));
    const json::value& result = member(part, "functionResponse");
    if (result.is_null() || !profile.may_show_files(text_of(member(result, "name")))) continue;
    const std::string_view output = text_of(member(result, "response", "output"));
    const std::optional<ContextItem> skill =
        member(result, "name") == "activate_skill" ? activated_skill(output) : std::nullopt;
    const auto read = reads.answered(text_of(member(result, "id")), std::string(output));
    findings.add_given(skill ? skill : read, time_of(message));
    read_discovered_files(output, time_of(message), findings);
  }
}

/// The messages in `range`, after its edits to them. One that has been removed is null.
std::vector<json::value> messages_in(const Transcript& transcript, ByteRange range) {
  std::vector<json::value> messages;
  std::map<std::string, std::ptrdiff_t, std::less<>> places;
  const auto find = [&](const json::value& id) {
    const auto place = places.find(text_of(id));
    if (place == places.end() || place->second >= std::ssize(messages)) return messages.end();
    const auto message = messages.begin() + place->second;
    return member(*message, "id") == id ? message : messages.end();
  };
  const auto update = [&](const json::value& change) {
    const auto known = find(member(change, "id"));
    if (known != messages.end() && !member(change, "content").is_null())
      known->as_object()["content"] = member(change, "content");
    return known != messages.end();
  };
  const auto apply = [&](const json::value& row, std::int64_t) {
    const json::value& patch = member(row, "$patch");
    if (member(row, "id").is_string() && !update(row)) {
      places[std::string(text_of(member(row, "id")))] = std::ssize(messages);
      messages.push_back(row);
    }
    if (const json::value& id = member(row, "$rewindTo"); id.is_string())
      messages.erase(find(id), messages.end());
    update(patch);
    for (const json::value& change : elements_of(member(patch, "updates"))) update(change);
    for (const json::value& id : elements_of(member(patch, "removeIds"))) {
      if (const auto known = find(id); known != messages.end()) *known = nullptr;
    }
  };
  static_cast<void>(read_rows(transcript.files, transcript.file, range, apply));
  return messages;
}

}  // namespace

std::optional<ContextItem> activated_skill(std::string_view output) {
  constexpr std::string_view lead = "<activated_skill name=\"";
  const auto text = enclosed(output, "<instructions>\n", "\n  </instructions>");
  const bool is_shortened = output.find("[Tool output collapsed") != std::string_view::npos;
  if (!output.starts_with(lead) || !text || is_shortened) return std::nullopt;
  ContextItem skill{
      .name = std::string(output.substr(lead.size(), output.find('"', lead.size()) - lead.size())),
      .text = std::string(trim(*text)),
      .seen_as = Channel::skill};
  const std::size_t folder = output.find("\n/", output.rfind("<available_resources>"));
  if (folder != std::string_view::npos) {
    output.remove_prefix(folder + 1);
    skill.path = fs::path(take_line(output)).parent_path();
  }
  return skill;
}

std::vector<ContextItem> Transcript::present_from(std::int64_t offset) const {
  std::optional<std::vector<OpenCall>> calls;
  SkillReads reads(files, home, calls);
  Findings findings;
  for (const json::value& message : messages_in(*this, {offset})) {
    read_tools(message, directory, reads, findings);
    if (member(message, "type") != "user") continue;
    const std::string text = text_parts(message);
    findings.present.push_back({.text = text, .seen_as = Channel::output});
    if (!text.empty()) findings.hold_words(short_digest(text));
    for (const json::value& part : elements_of(member(message, "content"))) {
      if (const auto id = optional_text(member(part, "functionResponse", "id")))
        findings.hold_output(*id);
    }
  }
  return findings.with_held(std::move(findings.present));
}

void TranscriptReader::read(const json::value& row, std::int64_t start, Findings& findings) {
  const bool begins_history =
      std::exchange(new_chat_, member(row, "$set", "sessionId").is_string());
  if (const json::value& tokens = member(row, "tokens"); tokens.is_object()) {
    findings.add_usage(
        {.input_tokens = count_of(member(tokens, "input")),
         .output_tokens = count_of(member(tokens, "output")) + count_of(member(tokens, "thoughts")),
         .cached_tokens = count_of(member(tokens, "cached")),
         .key = optional_text(member(row, "id")),
         .model = optional_text(member(row, "model"))},
        time_of(row));
  }
  if (new_chat_) copies_from_ = findings.words.size();
  if (member(row, "tokens").is_object()) copies_from_.reset();
  if (!member(row, "id").is_string()) return read_edit(row, findings);
  constexpr std::string_view import_lead = "Imported session from ";
  if (const auto note = text_of(member(row, "content"));
      note.starts_with(import_lead) && member(row, "type") == "info")
    imported_from = note.substr(import_lead.size());

  for (const json::value& part : elements_of(member(row, "content"))) {
    const std::string_view text = text_of(member(part, "text"));
    if (member(row, "type") != "user") break;
    // A summarizer may think aloud before the tag, but so may a user who quotes it.
    const std::size_t tag = text.find(snapshot_tag);
    if (tag == 0 || (begins_history && tag != std::string_view::npos)) {
      findings.add_boundary(std::string(text_of(member(row, "id"))), start);
      if (findings.boundary) findings.boundary->summary = text;
      rewritten_by_compaction_ = true;
      copies_from_ = findings.words.size();
    }
    // A resumed session may write its own history anew, but begins a new chat for that.
    if (text.starts_with("<session_context>") && !begins_history) rewritten_at_ = time_of(row);
  }
  read_tools(row, transcript_.directory, reads_, findings);
  if (member(row, "displayContent").is_array()) read_prompt(row, start, findings);
  read_thread(row, start, findings);
}

void TranscriptReader::read_thread(const json::value& row, std::int64_t start, Findings& findings) {
  for (const json::value& call : elements_of(member(row, "toolCalls"))) {
    for (const json::value& part : elements_of(member(call, "result"))) {
      if (const json::value& response = member(part, "functionResponse", "response");
          response.is_object())
        read_call(text_of(member(call, "name")), optional_text(member(call, "id")),
                  member(call, "args"), response, findings);
    }
  }
  std::optional<UserWords> words = prompt_in(row);
  if (!words) return;
  const Screening screening = screening_();
  const bool is_seen_as_sent = request_.is_array() && screening <= Screening::earlier;
  const std::optional<std::string> sent = is_seen_as_sent ? as_sent(row, start) : std::nullopt;
  if (sent && *sent != text_parts(row)) words = as_rewritten(std::move(*words), *sent);
  if (!sent && screening != Screening::none) words->fidelity = Fidelity::unscreened;
  findings.add_words(std::move(*words));
}

void TranscriptReader::read_edit(const json::value& row, Findings& findings) {
  is_edited =
      is_edited || row.as_object().contains("$patch") || row.as_object().contains("$rewindTo");
  const json::value& first_undone = member(row, "$rewindTo");
  const auto removed = elements_of(member(row, "$patch", "removeIds"));
  // `/chat resume` writes a saved chat, and then removes all that there was.
  if (removed.size() > 1 && rewritten_at_ && !rewritten_by_compaction_ && findings.from > 0) {
    findings.add_rewind(0, *rewritten_at_ - 1);
  } else if (!removed.empty() && copies_from_) {
    findings.words.resize(*copies_from_);
    copies_from_.reset();
  }
  if (!removed.empty()) rewritten_at_.reset();
  if (!first_undone.is_string()) return;

  std::optional<Timestamp> first;
  std::optional<Timestamp> last;
  bool has_ended = false;
  static_cast<void>(read_rows(transcript_.files, transcript_.file, {},
                              [&](const json::value& each, std::int64_t) {
                                has_ended = has_ended || each == row;
                                if (!first && member(each, "id") == first_undone)
                                  first = time_of(each);
                                if (!has_ended) last = std::max(last, time_of(each));
                              }));
  if (first && last) findings.add_rewind(*first - 1, *last);
}

/// A prompt that the host has expanded: a command, or one that names files with `@`.
void TranscriptReader::read_prompt(const json::value& row, std::int64_t start, Findings& findings) {
  const std::string typed = text_of_blocks(member(row, "displayContent"));
  std::optional<std::string> text = as_sent(row, start);
  if (!text) return;
  if (!typed.starts_with('/')) {
    std::string files = typed;
    std::ranges::replace(files, '@', ' ');
    return findings.add_given(
        reads_.attached(std::move(*text), json::value(files), transcript_.directory), time_of(row));
  }
  // After a skill's own command, the prompt is just what followed its name.
  if (trim(typed).ends_with(trim(text_parts(row))) || text->starts_with("Use the skill ")) return;
  findings.add_given(ContextItem{.name = typed.substr(1, typed.find_first_of(" \n") - 1),
                                 .text = std::move(text),
                                 .seen_as = Channel::command},
                     time_of(row));
}

/// A prompt as the request has it, since a hook of the user's may have redacted it. Nothing for an
/// earlier one that the request lacks or has in other words.
std::optional<std::string> TranscriptReader::as_sent(const json::value& row,
                                                     std::int64_t start) const {
  const auto messages = elements_of(request_);
  std::string recorded = text_parts(row);
  const auto has_it = [&](const json::value& message) {
    return text_of(member(message, "content")).find(recorded) != std::string_view::npos;
  };
  if (messages.empty() || std::ranges::any_of(messages, has_it)) return recorded;
  constexpr std::int64_t within_reach = std::int64_t{1} << 20U;
  const auto is_answer = [](const json::value& later) { return member(later, "type") == "gemini"; };
  if (std::ranges::any_of(messages_in(transcript_, {start, start + within_reach}), is_answer))
    return std::nullopt;
  std::string_view sent = text_of(member(messages.back(), "content"));
  constexpr std::string_view context_end = "</session_context>";
  if (sent.starts_with("<session_context>"))
    sent.remove_prefix(std::min(sent.size(), sent.find(context_end) + context_end.size()));
  return std::string(sent);
}

}  // namespace reprise::hosts::gemini_cli
