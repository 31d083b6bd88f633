#include "client/hosts/codex/reader_outputs.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "base/text/escapes.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// A script may print a command's result as JSON. This gives the command's output its lines back.
std::string with_results_unfolded(std::string_view text) {
  std::string unfolded;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const bool has_result = line.find("\"output\":") != nowhere;
    unfolded.append(has_result ? with_strings_unfolded(line) : std::string(line)).append("\n");
  }
  return unfolded;
}

/// The value of `key` among some members of JSON, which may be set out with blanks.
std::optional<std::int64_t> number_in(std::string_view members, std::string_view key) {
  const auto tight = count_after(members, fmt::format("\"{}\":", key));
  return tight ? tight : count_after(members, fmt::format("\"{}\": ", key));
}

/// Removes the lines before `Output:`, and returns them. Empty if the text has no such header.
std::string take_header(std::string& text) {
  constexpr std::string_view header_end = "\nOutput:\n";
  static constexpr auto leads = std::to_array<std::string_view>(
      {"Chunk ID: ", "Command: ", "Wall time", "Exit code: ", "Script "});
  if (std::ranges::none_of(leads, [&](std::string_view lead) { return text.starts_with(lead); }))
    return {};
  // Some versions repeat the command first, and it may hold anything.
  const std::size_t from = text.starts_with("Command: ") ? text.find("\nChunk ID: ") : 0;
  const std::size_t end = text.find(header_end, from);
  if (end == nowhere) return {};
  std::string header = text.substr(from, end - from);
  text.erase(0, end + header_end.size());
  return header;
}

}  // namespace

std::string text_given(const json::value& output, std::int64_t most_tokens) {
  constexpr std::size_t bytes_per_token = 4;
  if (most_tokens == 0) return text_of_blocks(output);
  std::size_t room = static_cast<std::size_t>(most_tokens) * bytes_per_token;
  const auto within_room = [&room](std::string_view text) {
    const std::size_t had = room;
    room -= std::min(room, (text.size() + bytes_per_token - 1) / bytes_per_token * bytes_per_token);
    if (text.size() <= had) return json::value(text);
    if (had == 0) return json::value("");
    const std::size_t end = boundary_before(text, had / 2);
    const std::size_t start = boundary_after(text, text.size() - (had / 2));
    return json::value(fmt::format("{}…truncated…{}", text.substr(0, end), text.substr(start)));
  };
  if (output.is_string()) return text_of_blocks(within_room(text_of(output)));
  json::array blocks;
  for (const json::value& block : elements_of(output))
    blocks.push_back(json::object{{"text", within_room(text_of(member(block, "text")))}});
  return text_of_blocks(blocks);
}

event::ToolResult result_in(std::string output) {
  event::ToolResult result{.text = std::move(output)};
  if (result.text.starts_with(R"({"output":)")) {
    const json::value fields = parse_row(result.text);
    if (const std::int64_t* exit = member(fields, "metadata", "exit_code").if_int64())
      return {.text = std::string(text_of(member(fields, "output"))), .exit = *exit};
  }
  const std::string header = take_header(result.text);
  for (const std::string_view lead : {"Process exited with code ", "Exit code: "}) {
    if (header.find(lead) == nowhere) continue;
    result.exit = count_after(header, lead);
    if (!result.exit) result.end = event::CallEnd::failed;  // It is -1 for one that was killed.
  }
  if (const auto job = count_after(header, "running with session ID "))
    result.job = std::to_string(*job);
  if (header.starts_with("Script ")) result.text = with_results_unfolded(result.text);
  if (header.starts_with("Script failed")) result.end = event::CallEnd::failed;
  return result;
}

std::vector<ScriptCall> calls_in_script(std::string_view script) {
  std::vector<ScriptCall> calls;
  for (std::size_t at = 0; (at = script.find(':')) != nowhere;) {
    std::string_view key = script.substr(0, at);
    if (key.ends_with('"')) key.remove_suffix(1);
    script = trim(script.substr(at + 1));
    if (key.ends_with("session_id"))
      calls.push_back(
          {.job = std::string(script.substr(0, script.find_first_not_of("0123456789")))});
    if (!key.ends_with("cmd")) continue;
    ScriptCall& call = calls.emplace_back();
    if (script.find_first_of("\"'`") != 0) continue;
    const char quote = script.front();
    script.remove_prefix(1);
    const std::string_view written = take_to_quote(script, quote);
    if (trim(script).find_first_of(",}") == 0 && (quote != '`' || written.find("${") == nowhere))
      call.command = unescaped(written);
  }
  return calls;
}

std::vector<event::ToolResult> results_in_output(std::string_view text) {
  constexpr std::string_view output_key = "\"output\":";
  std::vector<event::ToolResult> results;
  // Only a command's result has a chunk's id, and its own fields come before its output.
  for (std::size_t at = 0; (at = text.find("\"chunk_id\":")) != nowhere;) {
    text.remove_prefix(at + 1);
    const std::string_view fields = text.substr(0, text.find(output_key));
    text.remove_prefix(std::min(text.size(), fields.size() + output_key.size()));
    take_to_quote(text, '"');
    event::ToolResult& result =
        results.emplace_back(event::ToolResult{.text = unescaped(take_to_quote(text, '"')),
                                               .exit = number_in(fields, "exit_code"),
                                               .unseen = true});
    if (const auto job = number_in(fields, "session_id")) result.job = std::to_string(*job);
  }
  return results;
}

}  // namespace reprise::hosts::codex
