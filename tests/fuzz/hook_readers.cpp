#include "tests/fuzz/hook_readers.hpp"

#include <string>

#include "base/text/shell.hpp"
#include "client/hosts/lectic/reader.hpp"
#include "tests/fuzz/checks.hpp"

namespace reprise::fuzz {
namespace {

using namespace hosts::lectic;

/// As Lectic stores what a hook or a tool printed.
std::string escaped_by_lectic(std::string_view text) {
  std::string escaped = "┆";
  for (const char letter : text) {
    escaped += letter;
    if (letter == '<') escaped += "│";
    if (letter == '\n') escaped += "┆";
  }
  return escaped;
}

void check_conversation(std::string_view text) {
  const Document conversation = read_conversation(text, "Bot");
  require(text.starts_with(conversation.opening) && text.ends_with(conversation.context) &&
              text.ends_with(conversation.answer),
          "the opening begins a conversation, and the context and the answer end it");
  const Rows rows(conversation, LastAnswer::is_over);
  Events events;
  for (std::size_t index = 0; index < rows.all.size(); ++index) rows.read(index, events);
  require(rows.kept().size() <= events.size(), "the context is a part of the conversation");

  const std::string escaped = escaped_by_lectic(text);
  require(unescaped(escaped) == std::string(text) + '\n', "unescaping gives back the text");
  const std::string quoting = "Go\n:::Bot\n" + escaped + "\n:::\n";
  const Document quoted = read_conversation(quoting, "Bot");
  require(quoted.context == quoting && !quoted.session && !quoted.summary_requested &&
              Rows(quoted, LastAnswer::is_over).all.size() == 2,
          "what a tool printed is not taken for a part of the conversation");
}

void check_script(std::string_view script) {
  for (const std::vector<std::string>& words : split_commands(script)) {
    std::string quoted;
    for (const std::string& word : words) quoted += shell_word(word) + ' ';
    require(split_commands(quoted).at(0) == words, "a quoted word stays one word", quoted);
  }
}

}  // namespace

void hook_readers(std::string_view text) {
  check_conversation(text);
  check_script(text);
}

}  // namespace reprise::fuzz
