#include "client/connect/status_line.hpp"

#include <stdexcept>

#include "base/text/lines.hpp"
#include "client/connect/json_text.hpp"
#include "client/connect/program.hpp"
#include "client/setup/command.hpp"

namespace reprise {
namespace {

constexpr std::string_view status_key = "statusLine";

/// The program that Reprise's status line in `text` runs. Empty if there is no such line.
std::string program_in_status_line(const std::string& text) {
  if (trim(text).empty()) return {};
  const json::value settings = value_at(text, locate_json(text));
  const std::string_view command = text_of(member(settings, status_key, "command"));
  const std::string program = program_in_command(command, "reprise");
  return command == hook_command(program, "statusline") ? program : "";
}

std::string without_status_line(const std::string& text) {
  if (program_in_status_line(text).empty()) return text;
  const JsonSpan root = locate_json(text);
  return without_item(text, root, *root.find(status_key));
}

std::string with_status_line(const std::string& original) {
  const std::string written = program_in_status_line(original);
  const std::string program = program_to_write("reprise", written);
  if (program == written) return original;
  std::string text = trim(original).empty() ? "{}\n" : without_status_line(original);
  const JsonSpan root = locate_json(text);
  if (text[root.start] != '{') throw std::runtime_error(" expected an object with the settings");
  if (root.find(status_key) != nullptr) return text;
  return with_item(
      text, root, status_key,
      json::object{{"type", "command"}, {"command", hook_command(program, "statusline")}});
}

}  // namespace

Rewriter json_status_line_rewriter() {
  return {with_status_line, without_status_line, "{}\n"};
}

}  // namespace reprise
