#include "client/hosts/codex/reader_outputs.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Removes the text up to and with the next `quote` that is not escaped, and returns it without.
std::string_view take_to_quote(std::string_view& text, char quote) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != quote) end += text[end] == '\\' ? 2U : 1U;
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), end + 1));
  return taken;
}

/// Undoes the escapes of a string of JSON or JavaScript, even if it was cut in the middle of one.
std::string unescaped(std::string_view text) {
  constexpr std::string_view letters = "nrtbf";
  constexpr std::string_view controls = "\n\r\t\b\f";
  std::string plain;
  for (std::size_t at = 0; (at = text.find('\\')) != nowhere && at + 1 < text.size();) {
    plain += text.substr(0, at);
    const char letter = text[at + 1];
    text.remove_prefix(at + 2);
    const auto code = letter == 'u' ? parse_count(text.substr(0, 4), 16) : std::nullopt;
    if (code && *code < 0x80) {
      plain += static_cast<char>(*code);
      text.remove_prefix(std::min<std::size_t>(text.size(), 4));
    } else {
      if (letter == 'u') plain += '\\';
      plain += letters.find(letter) == nowhere ? letter : controls[letters.find(letter)];
    }
  }
  return plain.append(text);
}

/// A script may print a result as JSON: nested, after a label, or cut in the middle. So this does
/// not parse. It gives each string that has several lines those lines, and leaves all else.
std::string with_strings_unfolded(std::string_view text) {
  // A file that is printed as it is may have a short string with escapes, as an example.
  constexpr std::ptrdiff_t lines_of_an_example = 3;
  std::string unfolded;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const bool has_result = line.find("\"output\":") != nowhere;
    while (!line.empty()) {
      const std::string_view rest = line;
      const std::string plain = unescaped(take_to_quote(line, '"'));
      const std::string_view written = rest.substr(0, rest.size() - line.size());
      if (std::ranges::count(plain, '\n') > (has_result ? 0 : lines_of_an_example)) {
        unfolded.append("\n").append(plain).append("\n");
      } else {
        unfolded += written;
      }
    }
    unfolded += '\n';
  }
  return unfolded;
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

event::ToolResult result_in(const json::value& output) {
  event::ToolResult result{.text = text_of_blocks(output)};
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
  if (header.starts_with("Script ")) result.text = with_strings_unfolded(result.text);
  if (header.starts_with("Script failed")) result.end = event::CallEnd::failed;
  return result;
}

std::vector<std::string> commands_in_script(std::string_view script) {
  constexpr std::string_view key = "cmd";
  std::vector<std::string> commands;
  for (std::size_t at = 0; (at = script.find(key)) != nowhere;) {
    script.remove_prefix(at + key.size());
    if (!script.starts_with(':') && !script.starts_with("\":")) continue;
    script = trim(script.substr(script.find(':') + 1));
    if (script.find_first_of("\"'`") != 0) continue;
    const char quote = script.front();
    script.remove_prefix(1);
    commands.push_back(unescaped(take_to_quote(script, quote)));
  }
  return commands;
}

std::vector<std::string> jobs_in_output(std::string_view text) {
  constexpr std::string_view lead = "\"session_id\":";
  std::vector<std::string> jobs;
  // Only a command's result has a chunk's id, and its own fields come before its output.
  for (std::size_t at = 0; (at = text.find("\"chunk_id\":")) != nowhere;) {
    text.remove_prefix(at + 1);
    const std::string_view fields = text.substr(0, text.find("\"output\":"));
    if (const auto job = count_after(fields, lead)) add_once(jobs, std::to_string(*job));
  }
  return jobs;
}

}  // namespace reprise::hosts::codex
