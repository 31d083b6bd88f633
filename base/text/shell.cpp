#include "base/text/shell.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text/lines.hpp"

namespace reprise {
namespace {

class ShellParser {
 public:
  /// It reads `script` from byte `from` on. Within data, nothing begins a comment or a document.
  ShellParser(std::string_view script, std::size_t from, bool is_data)
      : script_(script), at_(from), is_data_(is_data) {}

  /// As `substitutions_in`, once it has run.
  std::vector<std::string_view> substituted;

  std::vector<ShellCommand> run() {
    char quote = '\0';
    for (; at_ < script_.size(); ++at_) {
      const char letter = script_[at_];
      if (quote != '\'') note_substitution(quote);
      if (letter == '\\' && quote != '\'') {
        ++at_;
        if (at_ < script_.size() && script_[at_] != '\n') add_letter();
      } else if (quote != '\0' ? letter == quote : letter == '\'' || letter == '"') {
        quote = quote != '\0' ? '\0' : letter;
        commands_.back().end = at_ + 1;
      } else if (quote == '"' && !is_data_ && script_.substr(at_).starts_with("$(cat <<")) {
        add_quoted_document();
      } else if (quote == '\0' && letter == '#' && word_.text.empty() && !is_data_) {
        add_data(std::min(script_.size(), script_.find('\n', at_)));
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

  void note_substitution(char quote) {
    constexpr std::size_t most = 64;
    if (is_data_ || at_ < substituted_until_ || substituted.size() == most) return;
    const std::string_view rest = script_.substr(at_);
    std::string_view inner;
    if (rest.starts_with('`')) {
      inner = rest.substr(1, rest.find('`', 1) - 1);
    } else if (rest.starts_with("$(") || (quote == '\0' && rest.starts_with("<("))) {
      std::size_t end = 2;
      for (int open = 1; end < rest.size() && (rest[end] != ')' || --open > 0); ++end)
        open += rest[end] == '(' ? 1 : 0;
      inner = rest.substr(2, end - 2);
    }
    if (inner.empty()) return;
    substituted.push_back(inner);
    substituted_until_ = static_cast<std::size_t>(inner.end() - script_.begin()) + 1;
  }

  void add_letter() {
    word_.text += script_[at_];
    word_.places.push_back(at_);
    commands_.back().end = at_ + 1;
  }

  void end_word() {
    if (word_.text.empty()) return;
    ShellCommand& command = commands_.back();
    if (!command.words.empty() && command.words.back().is_operator &&
        command.words.back().text == "<<")
      document_end_ = word_.text.substr(word_.text.starts_with('-') ? 1 : 0);
    command.words.push_back(std::exchange(word_, {}));
    command.depth = parentheses_.size();
    command.is_data = is_data_ || substitutions_ > 0;
    if (std::exchange(interrupted_, {})) command.is_rest = true;
  }

  /// Where the line that is just `word` ends, from `at_` on.
  [[nodiscard]] std::size_t end_of_document(std::string_view word) const {
    for (std::string_view rest = script_.substr(at_); !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (trim(line) == word) return static_cast<std::size_t>(line.end() - script_.begin());
    }
    return script_.size();
  }

  /// Its quotes do not end the word.
  void add_quoted_document() {
    std::string_view rest = script_.substr(script_.find("<<", at_));
    std::string word(take_line(rest));
    std::erase_if(word, [](char it) {
      return std::string_view("<-'\" ").find(it) != std::string_view::npos;
    });
    for (const std::size_t end = end_of_document(word); at_ + 1 < end; ++at_) add_letter();
    add_letter();
  }

  /// Data may be a script too, and have a credential in it.
  void add_data(std::size_t end) {
    end_command(Joint::always);
    for (ShellCommand& each : ShellParser(script_.substr(0, end), at_, true).run()) {
      if (!each.words.empty()) commands_.insert(commands_.end() - 1, std::move(each));
    }
    at_ = end - 1;
  }

  void end_command(Joint joint) {
    if (const auto outer = std::exchange(interrupted_, {})) commands_[*outer].joint = joint;
    if (!commands_.back().words.empty()) {
      commands_.back().joint = joint;
      commands_.emplace_back();
    } else if (joint != Joint::always && commands_.size() > 1) {
      commands_[commands_.size() - 2].joint = joint;  // It follows a parenthesis.
    }
  }

  void add_operator() {
    const auto goes_on = [this] {
      const std::string_view next = script_.substr(at_ + 1, 1);
      return next == script_.substr(at_, 1) || (script_[at_] == '&' ? next == ">" : next == "&");
    };
    for (add_letter(); goes_on(); add_letter()) ++at_;
    word_.is_operator = true;
    end_word();
  }

  void open_parenthesis() {
    std::optional<std::size_t>& outer = parentheses_.emplace_back();
    if (commands_.size() < 2 ||
        std::string_view("$<>").find(script_[at_ - 1]) == std::string_view::npos)
      return;
    outer = commands_.size() - 2;
    ++substitutions_;
  }

  void close_parenthesis() {
    interrupted_ = parentheses_.back();
    parentheses_.pop_back();
    if (!interrupted_) return;
    commands_[*interrupted_].end = at_ + 1;
    --substitutions_;
  }

  void separate(char letter) {
    end_word();
    const bool is_doubled = script_.substr(at_ + 1).starts_with(letter);
    if (letter == '<' || letter == '>' || script_.substr(at_).starts_with("&>")) {
      add_operator();
    } else if (letter == '&' || letter == '|') {
      const Joint single = letter == '&' ? Joint::background : Joint::pipe;
      const Joint doubled = letter == '&' ? Joint::on_success : Joint::on_failure;
      if (is_doubled || script_.substr(at_).starts_with("|&")) ++at_;
      end_command(is_doubled ? doubled : single);
    } else if (letter != ' ' && letter != '\t') {
      end_command(Joint::always);
      if (letter == '(') open_parenthesis();
      if (letter == ')' && !parentheses_.empty()) close_parenthesis();
      if (letter == '\n' && !is_data_ && !document_end_.empty())
        add_data(end_of_document(std::exchange(document_end_, {})));
    }
  }

  std::string_view script_;
  std::size_t at_;
  bool is_data_;
  ShellWord word_;
  std::string document_end_;  ///< Of the here-document that begins on the next line.
  /// For each that is open: the command that it interrupts, if it begins a substitution.
  std::vector<std::optional<std::size_t>> parentheses_;
  std::size_t substitutions_ = 0;
  std::size_t substituted_until_ = 0;
  std::optional<std::size_t> interrupted_;  ///< By the substitution that has just ended.
  std::vector<ShellCommand> commands_ = std::vector<ShellCommand>(1);
};

}  // namespace

std::vector<ShellCommand> parse_commands(std::string_view script) {
  return ShellParser(script, 0, false).run();
}

std::vector<std::string_view> substitutions_in(std::string_view script) {
  ShellParser parser(script, 0, false);
  parser.run();
  return std::move(parser.substituted);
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
