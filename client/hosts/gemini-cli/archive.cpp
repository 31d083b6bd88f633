// Gemini CLI's transcript, for recall.
#include "client/hosts/gemini-cli/host.hpp"
#include "client/hosts/gemini-cli/thread.hpp"
#include "client/hosts/gemini-cli/transcript.hpp"
#include "client/recall/record.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

/// The edit that ends a compaction's copies is read in any case too.
bool may_be_prompt(std::string_view line) {
  const std::string_view start = line.substr(0, 300);
  const auto has = [&](std::string_view part) {
    return start.find(part) != std::string_view::npos;
  };
  return has("\"$patch\"") || (has("\"user\"") && !has("\"functionResponse\""));
}

std::optional<Entry> entry_in(const json::value& row) {
  if (std::optional<UserWords> words = prompt_in(row))
    return Entry{.text = std::move(words->text), .fingerprint = std::move(words->fingerprint)};
  const bool is_models = member(row, "type") == "gemini";
  Entry entry{is_models ? Speaker::model : Speaker::tool_result};
  if (is_models) entry.text = text_of(member(row, "content"));
  for (const json::value& call : elements_of(member(row, "toolCalls"))) {
    entry.speaker = Speaker::tool_call;
    entry.text.append(entry.text.empty() ? "" : "\n")
        .append(text_of_call(text_of(member(call, "name")), member(call, "args")));
  }
  for (const json::value& part : elements_of(member(row, "content"))) {
    const json::value& response = member(part, "functionResponse", "response");
    entry.text.append(entry.text.empty() || response.is_null() ? "" : "\n")
        .append(text_of(member(response, "output")))
        .append(text_of(member(response, "error")));
  }
  return entry;
}

bool read(const SessionInfo& session, const Files& files, Listener& listener) {
  bool is_copy = false;
  const auto unless_copy = [&](const json::value& row) -> std::optional<Entry> {
    if (member(row, "type") == "user" && text_parts(row).starts_with(snapshot_tag)) is_copy = true;
    if (!member(row, "$patch").is_null() || member(row, "tokens").is_object()) is_copy = false;
    return is_copy ? std::nullopt : entry_in(row);
  };
  // A subagent's bookmark names its parent's transcript.
  return !session.parent &&
         read_record(files, transcript_of(session), {}, {may_be_prompt, unless_copy}, listener);
}

}  // namespace

constexpr Archive archive{&profile, read};

}  // namespace reprise::hosts::gemini_cli
