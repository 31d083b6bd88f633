#include "proto/user_words.hpp"

#include "base/text/lines.hpp"

namespace reprise {

std::optional<PinRequest> pin_request_in(std::string_view message) {
  message = trim(message);
  for (const std::string_view lead : {"pin:", "unpin:"}) {
    if (ascii_lower(message.substr(0, lead.size())) != lead) continue;
    const std::string_view rest = message.substr(lead.size());
    const PinRequest request{.removes = lead != "pin:", .text = trim(rest)};
    // "pin::Pin" is code.
    if (!rest.starts_with(':') && (request.removes || !request.text.empty())) return request;
  }
  return std::nullopt;
}

}  // namespace reprise
