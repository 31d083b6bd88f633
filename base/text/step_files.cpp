#include "base/text/step_files.hpp"

#include <algorithm>
#include <iterator>

#include "base/text/lists.hpp"

namespace reprise {
namespace {

/// The words after the program that are no options. `with_value` are the options that take one.
CommandWords operands_of(const CommandWords& words, std::string_view with_value = {}) {
  CommandWords operands;
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (!words[at].starts_with('-')) operands.push_back(words[at]);
    if (is_one_of(words[at], with_value)) ++at;
  }
  return operands;
}

/// The files that `sed` or `perl` is given after its script.
CommandWords files_after_script(const Step& step) {
  CommandWords operands = operands_of(step.words, "-e -pe");
  if (!operands.empty() && !has_option(step, "-e -pe")) operands.erase(operands.begin());
  return operands;
}

}  // namespace

std::string subcommand_of(const Step& step) {
  const CommandWords operands = operands_of(step.words, "-C -c -R");
  return operands.empty() ? "" : operands.front();
}

bool has_option(const Step& step, std::string_view options) {
  return std::ranges::any_of(step.words, [&](const auto& it) { return is_one_of(it, options); });
}

bool edits_in_place(const Step& step) {
  const auto is_option = [](const std::string& word) {
    // Short options may be joined, and `i` comes last, before its suffix.
    const std::size_t letter = word.find_first_not_of("0Enprsuz", 1);
    return word.starts_with("--in-place") ||
           (word.starts_with('-') && letter != std::string::npos && word[letter] == 'i');
  };
  return is_one_of(step.program(), "sed gsed perl") && std::ranges::any_of(step.words, is_option);
}

CommandWords files_changed_by(const Step& step) {
  const std::string program = step.program();
  const CommandWords operands = operands_of(step.words, "-n -c -C");
  CommandWords files = step.writes;
  const auto add = [&files](const CommandWords& more) {
    std::ranges::copy(more, std::back_inserter(files));
  };
  for (const CommandWords& filter : step.filters) {
    if (!filter.empty() && filter.front() == "tee") add(operands_of(filter));
  }
  if (edits_in_place(step)) {
    add(files_after_script(step));
  } else if (program == "cp" && !operands.empty()) {
    files.push_back(operands.back());
  } else if (is_one_of(program, "mv rm touch tee truncate")) {
    add(operands);
  } else if (program == "git" && is_one_of(subcommand_of(step), "mv rm")) {
    add({operands.begin() + 1, operands.end()});
  }
  return files;
}

CommandWords files_printed_by(const Step& step) {
  if (is_one_of(step.program(), "sed gsed") && !edits_in_place(step))
    return files_after_script(step);
  return is_one_of(step.program(), "cat head tail nl less bat")
             ? operands_of(step.words, "-n -c -C")
             : CommandWords();
}

}  // namespace reprise
