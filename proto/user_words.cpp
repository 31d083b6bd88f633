#include "proto/user_words.hpp"

#include <algorithm>
#include <cctype>

#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"

namespace reprise {

std::optional<PinRequest> pin_request_in(std::string_view message) {
  message = trim(message);
  for (const std::string_view lead : {"pin:", "pin：", "unpin:", "unpin："}) {
    if (ascii_lower(message.substr(0, lead.size())) != lead) continue;
    constexpr std::string_view wide_space = "\u3000";
    std::string_view rest = message.substr(lead.size());
    while (rest.starts_with(wide_space)) rest.remove_prefix(wide_space.size());
    const PinRequest request{.removes = lead.starts_with("un"), .text = trim(rest)};
    // "pin::Pin" is code.
    if (!rest.starts_with(':') && (request.removes || !request.text.empty())) return request;
  }
  return std::nullopt;
}

std::string name_for_pin(std::string_view text) {
  std::string name;
  for (const char letter : ascii_lower(prefix_within(text, 40))) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      name += letter;
    } else if (!name.empty() && !name.ends_with('-')) {
      if (std::ranges::count(name, '-') == 2) break;
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "pin" : name;
}

}  // namespace reprise
