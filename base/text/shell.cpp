#include "base/text/shell.hpp"

#include <utility>

namespace reprise {
namespace {

class ShellParser {
 public:
  explicit ShellParser(std::string_view script) : script_(script) {}

  std::vector<ShellCommand> run() && {
    char quote = '\0';
    for (; at_ < script_.size(); ++at_) {
      const char letter = script_[at_];
      if (letter == '\\' && quote != '\'') {
        ++at_;
        if (at_ < script_.size() && script_[at_] != '\n') add_letter();
      } else if (quote != '\0' ? letter == quote : letter == '\'' || letter == '"') {
        quote = quote != '\0' ? '\0' : letter;
      } else if (quote == '\0' && separators.find(letter) != std::string_view::npos) {
        separate(letter);
      } else {
        add_letter();
      }
    }
    end_word();
    return std::move(commands_);
  }

 private:
  static constexpr std::string_view separators = " \t\n;&|()<>";

  void add_letter() {
    word_.text += script_[at_];
    word_.places.push_back(at_);
  }

  void end_word() {
    if (!word_.text.empty()) commands_.back().words.push_back(std::exchange(word_, {}));
  }

  void separate(char letter) {
    end_word();
    if (letter == '<' || letter == '>') {
      for (add_letter(); script_.substr(at_ + 1).starts_with(letter); add_letter()) ++at_;
      end_word();
    } else if (letter != ' ' && letter != '\t' && !commands_.back().words.empty()) {
      commands_.back().is_piped = letter == '|' && !script_.substr(at_).starts_with("||");
      commands_.emplace_back();
    }
  }

  std::string_view script_;
  std::size_t at_ = 0;
  ShellWord word_;
  std::vector<ShellCommand> commands_ = std::vector<ShellCommand>(1);
};

}  // namespace

std::vector<ShellCommand> parse_commands(std::string_view script) {
  return ShellParser(script).run();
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
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos)
    return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace reprise
