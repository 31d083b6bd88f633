#include "base/text/escapes.hpp"

#include <algorithm>

#include "base/text/lines.hpp"

namespace reprise {

std::string_view take_to_quote(std::string_view& text, char quote) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != quote) end += text[end] == '\\' ? 2U : 1U;
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), end + 1));
  return taken;
}

std::string unescaped(std::string_view text) {
  constexpr std::string_view letters = "nrtbf";
  constexpr std::string_view controls = "\n\r\t\b\f";
  std::string plain;
  for (std::size_t at = 0;
       (at = text.find('\\')) != std::string_view::npos && at + 1 < text.size();) {
    plain += text.substr(0, at);
    const char letter = text[at + 1];
    text.remove_prefix(at + 2);
    const auto code = letter == 'u' ? parse_count(text.substr(0, 4), 16) : std::nullopt;
    if (code && *code < 0x80) {
      plain += static_cast<char>(*code);
      text.remove_prefix(std::min<std::size_t>(text.size(), 4));
    } else {
      if (letter == 'u') plain += '\\';
      plain +=
          letters.find(letter) == std::string_view::npos ? letter : controls[letters.find(letter)];
    }
  }
  return plain.append(text);
}

std::string with_strings_unfolded(std::string_view line) {
  std::string unfolded;
  while (!line.empty()) {
    const std::string_view rest = line;
    const std::string_view escaped = take_to_quote(line, '"');
    if (escaped.find("\\n") != std::string_view::npos) {
      unfolded.append("\n").append(unescaped(escaped)).append("\n");
    } else {
      unfolded += rest.substr(0, rest.size() - line.size());
    }
  }
  return unfolded;
}

}  // namespace reprise
