#include "client/hook/skill_reads.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "proto/os/paths.hpp"
#include "proto/text/lines.hpp"
#include "proto/text/shell.hpp"

namespace reprise {
namespace {

using Words = std::vector<std::string>;

constexpr auto printers =
    std::to_array<std::string_view>({"cat", "sed", "head", "nl", "less", "more", "bat"});

fs::path resolved(const fs::path& directory, std::string_view word, const fs::path& home) {
  for (const std::string_view lead : {"~/", "$HOME/", "${HOME}/"}) {
    if (word.starts_with(lead)) return home / word.substr(lead.size());
  }
  return directory / word;
}

bool is_skill_file(const fs::path& path) {
  return ascii_lower(path.filename().string()) == "skill.md";
}

bool only_prints(const Words& words) {
  const std::string program = fs::path(words.front()).filename();
  return std::ranges::find(printers, program) != printers.end() &&
         std::ranges::none_of(words, [](const std::string& word) {
           return word.starts_with('>') || word.starts_with("-i") || word.starts_with("--in-place");
         });
}

}  // namespace

std::vector<fs::path> skill_files_read(const ToolCall& call, const fs::path& home) {
  std::vector<fs::path> files;
  fs::path directory = call.directory;
  if (call.has_role(ToolRole::reader))
    files.push_back(resolved(directory, text_of(call.argument()), home));
  for (const char* key : {"workdir", "dir_path"})
    directory = resolved(directory, text_of(member(call.arguments, key)), home);
  const std::string_view script = call.has_role(ToolRole::shell) ? text_of(call.argument()) : "";
  // What follows the start of a here-document is not commands.
  for (const Words& words : split_commands(script.substr(0, script.find("<<")))) {
    if (words.size() == 2 && words.front() == "cd")
      directory = resolved(directory, words.back(), home);
    if (words.empty() || !only_prints(words)) continue;
    for (const std::string& word : words) files.push_back(resolved(directory, word, home));
  }
  std::erase_if(files, [](const fs::path& file) { return !is_skill_file(file); });
  return files;
}

}  // namespace reprise
