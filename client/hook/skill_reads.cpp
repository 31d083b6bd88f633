#include "client/hook/skill_reads.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "proto/paths.hpp"
#include "proto/utf8.hpp"

namespace reprise {
namespace {

using Words = std::vector<std::string>;

constexpr auto printers =
    std::to_array<std::string_view>({"cat", "sed", "head", "nl", "less", "more", "bat"});

fs::path resolved(const fs::path& directory, std::string_view word) {
  for (const std::string_view home : {"~/", "$HOME/", "${HOME}/"}) {
    if (word.starts_with(home)) return home_folder() / word.substr(home.size());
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

std::vector<Words> split_commands(std::string_view script) {
  std::vector<Words> commands(1);
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) commands.back().push_back(std::exchange(word, {}));
  };
  char quote = '\0';
  bool escaped = false;
  for (const char letter : script) {
    if (std::exchange(escaped, false)) {
      word += letter;
      continue;
    }
    if (letter == '\\' && quote != '\'') {
      escaped = true;
    } else if (quote != '\0' ? letter == quote : letter == '\'' || letter == '"') {
      quote = quote != '\0' ? '\0' : letter;
    } else if (quote == '\0' &&
               std::string_view(" \t\n;&|()").find(letter) != std::string_view::npos) {
      end_word();
      if (letter != ' ' && letter != '\t') commands.emplace_back();
    } else {
      word += letter;
    }
  }
  end_word();
  return commands;
}

std::vector<fs::path> skill_files_read(std::string_view tool, const json::value& arguments,
                                       fs::path directory) {
  std::vector<fs::path> files;
  if (tool == "Read" || tool == "read_file") {
    files.push_back(resolved(directory, text_of(member(arguments, "file_path"))));
  }
  for (const char* key : {"workdir", "dir_path"})
    directory = resolved(directory, text_of(member(arguments, key)));
  const std::string_view script =
      tool == "apply_patch" ? "" : text_of(member(arguments, "command"));
  // What follows the start of a here-document is not commands.
  for (const Words& words : split_commands(script.substr(0, script.find("<<")))) {
    if (words.size() == 2 && words.front() == "cd") directory = resolved(directory, words.back());
    if (words.empty() || !only_prints(words)) continue;
    for (const std::string& word : words) files.push_back(resolved(directory, word));
  }
  std::erase_if(files, [](const fs::path& file) { return !is_skill_file(file); });
  return files;
}

}  // namespace reprise
