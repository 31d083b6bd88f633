#include "client/cli/questions.hpp"

#include <iostream>

#include "base/text/lines.hpp"

namespace reprise {

std::optional<std::string> ask(Page& page, std::string_view question) {
  page.flush();
  std::cout << question << ' ' << std::flush;
  if (std::string answer; std::getline(std::cin, answer)) return ascii_lower(trim(answer));
  std::cout << '\n';
  return std::nullopt;
}

}  // namespace reprise
