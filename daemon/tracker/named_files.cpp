#include "daemon/tracker/named_files.hpp"

#include <algorithm>
#include <array>

#include "base/secrets/mask.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/shell.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_files_of_call = 12;
constexpr std::size_t longest_path = 300;
constexpr int most_wrappers = 3;

/// `script` is one word, or has blanks and is then a path, or commands for a shell or a wrapper.
void add_files(std::string_view script, Folders& folders, int depth,
               std::vector<std::string>& found) {
  if (script.ends_with(',')) script.remove_suffix(1);
  const std::string as_path = names_text_files(script) ? resolved(folders, script).string() : "";
  const bool is_word = script.find_first_of(" \t\n(") == std::string_view::npos;
  if (!is_word && depth <= most_wrappers) {
    for (const ShellCommand& command : parse_commands(script)) {
      std::vector<std::string> words;
      words.reserve(command.words.size());
      for (const ShellWord& word : command.words) words.push_back(word.text);
      if (words.size() == 2 && words.front() == "cd")
        folders.working = resolved(folders, words.back());
      for (const std::string& word : words) add_files(word, folders, depth + 1, found);
    }
  }
  // The paths are stored, and a command that passes for one may hold a credential.
  if (!as_path.empty() && (is_word || mask_command(script) == script)) add_once(found, as_path);
}

}  // namespace

bool names_text_files(std::string_view word) {
  if (word.size() > longest_path) return false;
  const std::string lower = ascii_lower(word);
  return std::ranges::any_of(std::array{".md", ".txt", ".md}", "*"},
                             [&](const char* end) { return lower.ends_with(end); });
}

std::vector<std::string> text_files_named(const json::value& arguments, Folders folders) {
  std::vector<std::string> found;
  for (const std::string_view text : strings_in(arguments)) add_files(text, folders, 0, found);
  found.resize(std::min(found.size(), most_files_of_call));
  return found;
}

}  // namespace reprise
