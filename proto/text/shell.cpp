#include "proto/text/shell.hpp"

#include <utility>

namespace reprise {

std::vector<std::vector<std::string>> split_commands(std::string_view script) {
  std::vector<std::vector<std::string>> commands(1);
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

std::string shell_word(std::string_view word) {
  constexpr std::string_view plain =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._-+";
  if (word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace reprise
