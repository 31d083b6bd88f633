// Codex's transcript, for recall.
#include "client/hook/skill_reads.hpp"
#include "client/hosts/codex/host.hpp"
#include "client/hosts/codex/thread.hpp"
#include "client/hosts/codex/transcript.hpp"
#include "client/recall/record.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

bool may_be_prompt(std::string_view line) {
  const std::string_view start = line.substr(0, 600);
  return start.find("UserMessage") != std::string_view::npos ||
         start.find("user_message") != std::string_view::npos;
}

std::optional<Entry> entry_in(const json::value& row) {
  if (std::optional<std::string> prompt = prompt_in(row)) return Entry{.text = std::move(*prompt)};
  if (member(row, "type") != "response_item") return std::nullopt;
  const json::value& item = member(row, "payload");
  const std::string_view type = text_of(member(item, "type"));
  if (type.ends_with("_call")) {
    const json::value& script = member(item, "input");
    return Entry{
        Speaker::tool_call,
        text_of_call(text_of(member(item, "name")),
                     script.is_string() ? script : parse_row(text_of(member(item, "arguments"))))};
  }
  if (type.ends_with("_call_output"))
    return Entry{Speaker::tool_result, text_of_output(member(item, "output"))};
  Entry entry{Speaker::model, text_of_blocks(member(item, "content"))};
  if (member(item, "role") == "assistant") return entry;
  entry.speaker = Speaker::tool_result;
  if (entry.text.starts_with("<subagent_notification>") ||
      entry.text.starts_with("<user_shell_command>"))
    return entry;
  return std::nullopt;
}

/// The files are in folders by year, month and day.
fs::path find_file(const Files& files, const fs::path& folder, const std::string& suffix,
                   int depth) {
  for (const fs::path& each : files.list(folder, depth == 0 ? suffix : "")) {
    fs::path found = depth == 0 ? each : find_file(files, each, suffix, depth - 1);
    if (!found.empty()) return found;
  }
  return {};
}

/// With the part of another file that this one goes on from, after a fork or a rewind.
bool read_with_base(const Files& files, const fs::path& file, std::int64_t end, int depth,
                    Listener& listener) {
  constexpr int most_bases = 100;
  constexpr int folders_of_date = 3;
  std::optional<Base> base;
  static_cast<void>(read_rows(files, file, {0, 1},
                              [&](const json::value& row, std::int64_t) { base = base_in(row); }));
  if (base && !base->thread.empty() && depth < most_bases) {
    const fs::path all = file.parent_path().parent_path().parent_path().parent_path();
    read_with_base(files, find_file(files, all, base->thread + ".jsonl", folders_of_date),
                   base->offset, depth + 1, listener);
  }
  return read_record(files, file, {0, end}, {may_be_prompt, entry_in}, listener);
}

bool read(const SessionInfo& session, const Files& files, Listener& listener) {
  return read_with_base(files, transcript_of(session), ByteRange().to, 0, listener);
}

}  // namespace

constexpr Archive archive{&profile, read};

}  // namespace reprise::hosts::codex
