#include "daemon/session/markup.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/secrets/mask.hpp"
#include "base/text/lines.hpp"
#include "base/text/quote.hpp"
#include "base/text/tokens.hpp"

namespace reprise {
namespace {

constexpr std::array own_tags{tag::bootstrap,  tag::catalog, tag::skill,        tag::notice,
                              tag::summary,    tag::pin,     tag::note,         tag::task,
                              tag::suggestion, tag::words,   tag::message,      tag::continuation,
                              tag::agent,      tag::plan,    tag::earlier_agent};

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
    escaped.append(names_own_tag(text, within) || closes_hosts_wrapper(text) ? "&lt;" : "<");
  }
  return escaped.append(text);
}

std::string element(std::string_view tag, std::string_view content, std::string_view name) {
  const std::string attribute = name.empty() ? "" : fmt::format(" name=\"{}\"", as_attribute(name));
  return fmt::format("<{0}{1}>\n{2}\n</{0}>", tag, attribute, as_text(content, tag));
}

std::string unmasked_payload(
    std::string_view payload,
    const std::function<std::optional<std::string_view>(std::string_view mask)>& value_of) {
  constexpr std::string_view quote_margin = "  | ";
  bool is_masked = false;
  std::string text = replace_masks(payload, [&](std::string_view mask) {
    const std::optional<std::string_view> value = value_of(mask);
    is_masked = is_masked || !value;
    const std::string_view before(payload.begin(), mask.begin());
    const bool is_quoted = before.substr(before.rfind('\n') + 1).starts_with(quote_margin);
    const std::string_view margin = is_quoted ? quote_margin : "";
    return as_quote(as_text(value.value_or(mask_stars)), margin).substr(margin.size());
  });
  if (is_masked)
    text.insert(std::min(text.size(), text.rfind('\n')), fmt::format("\n{}", mask_note));
  return text;
}

bool holds_payload(std::string_view text, std::string_view payload) {
  const auto pass = [&text](std::string_view part) {
    const std::size_t at = text.find(part);
    if (at != std::string_view::npos) text.remove_prefix(at + part.size());
    return at != std::string_view::npos;
  };
  if (first_mask(payload).empty()) return pass(payload);
  payload = payload.substr(0, payload.rfind('\n'));  // The note may follow.
  for (std::string_view mask = first_mask(payload); !mask.empty(); mask = first_mask(payload)) {
    if (!pass({payload.begin(), mask.begin()})) return false;
    payload = {mask.end(), payload.end()};
  }
  return pass(payload);
}

}  // namespace reprise
