#include "proto/text/shell.hpp"

#include <utility>

namespace reprise {

std::vector<ShellCommand> parse_commands(std::string_view script) {
  std::vector<ShellCommand> commands(1);
  ShellWord word;
  const auto end_word = [&] {
    if (!word.text.empty()) commands.back().words.push_back(std::exchange(word, {}));
  };
  const auto add = [&](std::size_t at) {
    word.text += script[at];
    word.places.push_back(at);
  };
  char quote = '\0';
  for (std::size_t at = 0; at < script.size(); ++at) {
    const char letter = script[at];
    if (letter == '\\' && quote != '\'') {
      if (++at < script.size() && script[at] != '\n') add(at);
    } else if (quote != '\0' ? letter == quote : letter == '\'' || letter == '"') {
      quote = quote != '\0' ? '\0' : letter;
    } else if (quote != '\0' ||
               std::string_view(" \t\n;&|()<>").find(letter) == std::string_view::npos) {
      add(at);
    } else if (letter == '<' || letter == '>') {
      end_word();
      for (add(at); script.substr(at + 1).starts_with(letter);) add(++at);
      end_word();
    } else {
      end_word();
      if (letter == ' ' || letter == '\t' || commands.back().words.empty()) continue;
      commands.back().is_piped = letter == '|' && !script.substr(at).starts_with("||");
      commands.emplace_back();
    }
  }
  end_word();
  return commands;
}

std::vector<std::vector<std::string>> split_commands(std::string_view script) {
  std::vector<std::vector<std::string>> commands;
  for (ShellCommand& command : parse_commands(script)) {
    std::vector<std::string>& words = commands.emplace_back();
    for (ShellWord& word : command.words) words.push_back(std::move(word.text));
  }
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
