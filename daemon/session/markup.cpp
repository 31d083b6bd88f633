#include "daemon/session/markup.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"

namespace reprise {
namespace {

constexpr std::array own_tags{tag::bootstrap,  tag::catalog, tag::skill,   tag::notice,
                              tag::summary,    tag::pin,     tag::note,    tag::task,
                              tag::suggestion, tag::words,   tag::message, tag::continuation,
                              tag::agent,      tag::plan};

/// `rest` is what follows a `<`.
bool names_own_tag(std::string_view rest, std::string_view within) {
  constexpr std::string_view blanks = " \t\n";
  const std::size_t start = std::min(rest.size(), rest.find_first_not_of(" \t\n/"));
  const bool closing = rest.substr(0, start).find('/') != std::string_view::npos;
  if (start > 0 && !closing) return false;  // "a < b"
  rest.remove_prefix(start);
  return std::ranges::any_of(own_tags, [&](std::string_view own) {
    if (own == tag::summary && within != own) return false;
    if (own == tag::skill && !closing) return false;  // A common placeholder: "add <skill>".
    if (ascii_lower(rest.substr(0, own.size())) != own) return false;
    const char next = rest.size() > own.size() ? rest[own.size()] : '>';
    return next == '>' || next == '/' || blanks.find(next) != std::string_view::npos;
  });
}

std::string as_attribute(std::string_view text) {
  constexpr std::int64_t heaviest = 500;
  std::string escaped;
  for (const char letter : one_line(prefix_within(text, heaviest))) {
    switch (letter) {
      case '"': escaped += "&quot;"; break;
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

}  // namespace

std::string as_text(std::string_view text, std::string_view within) {
  std::string escaped;
  escaped.reserve(text.size());
  for (std::size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<')) {
    escaped.append(text.substr(0, at));
    text.remove_prefix(at + 1);
    escaped.append(names_own_tag(text, within) ? "&lt;" : "<");
  }
  return escaped.append(text);
}

std::string element(std::string_view tag, std::string_view content, std::string_view name) {
  const std::string attribute = name.empty() ? "" : fmt::format(" name=\"{}\"", as_attribute(name));
  return fmt::format("<{0}{1}>\n{2}\n</{0}>", tag, attribute, as_text(content, tag));
}

}  // namespace reprise
