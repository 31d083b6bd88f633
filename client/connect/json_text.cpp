#include "client/connect/json_text.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include <boost/json/parse.hpp>
#include <boost/json/parser.hpp>
#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";

json::parse_options json_limits() {
  json::parse_options options;
  options.max_depth = max_nesting;
  return options;
}

std::size_t skip_blanks(std::string_view text, std::size_t at) {
  return std::min(text.size(), text.find_first_not_of(json_blanks, at));
}

/// `text` is known to be valid, and has no comments.
JsonSpan locate_value(std::string_view text, std::size_t at) {
  JsonSpan span{.item_start = at, .start = at};
  const char first = text[at];
  if (first == '"') {
    for (++at; text[at] != '"'; ++at) at += text[at] == '\\' ? 1U : 0U;
    span.end = at + 1;
  } else if (first != '{' && first != '[') {
    span.end = std::min(text.size(), text.find_first_of(",]} \t\r\n", at));
  } else {
    for (at = skip_blanks(text, at + 1); text[at] != '}' && text[at] != ']';) {
      JsonSpan item = locate_value(text, at);
      if (first == '{') {
        const std::string key(text_of(value_at(text, item)));
        item = locate_value(text, skip_blanks(text, skip_blanks(text, item.end) + 1));
        item.key = key;
        item.item_start = at;
      }
      at = skip_blanks(text, item.end);
      if (text[at] == ',') at = skip_blanks(text, at + 1);
      span.children.push_back(std::move(item));
    }
    span.end = at + 1;
  }
  return span;
}

/// What begins a line at some depth, and what each further level adds. Both empty on one line.
struct Layout {
  std::string line_start;
  std::string step;

  [[nodiscard]] Layout deeper() const { return {line_start + step, step}; }
};

std::string_view indent_at(std::string_view text, std::size_t at) {
  const std::string_view line = text.substr(text.rfind('\n', at) + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

Layout layout_of(std::string_view text, const JsonSpan& container) {
  const JsonSpan root = locate_json(text);
  const bool one_line =
      text.substr(root.start, root.end - root.start).find('\n') == std::string_view::npos;
  if (one_line && !root.children.empty()) return {};
  const std::string_view step =
      root.children.empty() ? "  " : indent_at(text, root.children.front().item_start);
  const char* newline = text.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
  return {fmt::format("{}{}", newline, indent_at(text, container.start)), std::string(step)};
}

std::string laid_out(std::string_view key, const json::value& value, const Layout& layout) {
  const std::string text = key.empty() ? ""
                                       : fmt::format("{}:{}", serialize_json(json::value(key)),
                                                     layout.line_start.empty() ? "" : " ");
  if (!value.is_structured()) return text + serialize_json(value);
  const Layout inner = layout.deeper();
  std::string items;
  const auto add = [&](std::string_view name, const json::value& item) {
    items += fmt::format("{}{}{}", items.empty() ? "" : ",", inner.line_start,
                         laid_out(name, item, inner));
  };
  for (const json::value& element : elements_of(value)) add("", element);
  if (const json::object* members = value.if_object()) {
    for (const auto& each : *members) add(each.key(), each.value());
  }
  if (!items.empty()) items += layout.line_start;
  return text + (value.is_array() ? fmt::format("[{}]", items) : fmt::format("{{{}}}", items));
}

/// Where the blanks begin that end at `at`.
std::size_t before_blanks(std::string_view text, std::size_t at) {
  return text.find_last_not_of(json_blanks, at - 1) + 1;
}

}  // namespace

const JsonSpan* JsonSpan::find(std::string_view name) const {
  for (const JsonSpan& child : std::views::reverse(children)) {
    if (child.key == name) return &child;
  }
  return nullptr;
}

JsonSpan locate_json(std::string_view text) {
  const std::size_t mark = text.starts_with("\uFEFF") ? 3 : 0;
  const std::string body = with_blank_comments(text);
  json::parser parser({}, json_limits());
  boost::system::error_code error;
  const std::size_t read = parser.write(std::string_view(body).substr(mark), error);
  if (error) {
    const std::string_view before = trim(std::string_view(body).substr(mark, read));
    const std::string_view rest = std::string_view(body).substr(mark + read);
    std::string cause = fmt::format("{} at `{}`", error.message(),
                                    one_line(prefix_within(rest.substr(0, rest.find('\n')), 20)));
    if (is_blank(rest)) cause = "it ends before all its brackets and quotes are closed";
    if (before.ends_with(',') && rest.find_first_of("]}") == 0)
      cause = "a comma stands before the closing bracket";
    throw std::runtime_error(fmt::format(
        "{}: not valid JSON: {}", 1 + std::ranges::count(text.substr(mark, read), '\n'), cause));
  }
  return locate_value(body, skip_blanks(body, mark));
}

json::value value_at(std::string_view text, const JsonSpan& span) {
  return json::parse(with_blank_comments(text.substr(span.start, span.end - span.start)), {},
                     json_limits());
}

bool holds_only(std::string_view text, const JsonSpan& container, const JsonSpan& item) {
  const std::string code = with_blank_comments(text);
  const auto has_no_comment = [&](std::size_t from, std::size_t to) {
    return code.compare(from, to - from, text, from, to - from) == 0;
  };
  return container.children.size() == 1 && has_no_comment(container.item_start, item.item_start) &&
         has_no_comment(item.end, container.end);
}

std::string with_item(std::string text, const JsonSpan& container, std::string_view key,
                      const json::value& value) {
  const Layout outer = layout_of(text, container);
  const std::size_t close = container.end - 1;
  // After any comment that follows the last item, which stays on that item's line.
  const std::size_t at = before_blanks(text, close);
  const bool opens_up = container.children.empty() && text.find('\n', at) > close;
  text.insert(at, outer.deeper().line_start + laid_out(key, value, outer.deeper()) +
                      (opens_up ? outer.line_start : ""));
  if (!container.children.empty()) text.insert(container.children.back().end, 1, ',');
  return text;
}

std::string without_item(std::string text, const JsonSpan& container, const JsonSpan& item) {
  const std::string code = with_blank_comments(text);
  const bool is_last = &item == &container.children.back();
  if (!is_last) text.erase(skip_blanks(code, item.end), 1);
  std::size_t from = before_blanks(text, item.item_start);
  // What follows on the item's line must not move up into a comment.
  const bool ends_line = text.find_first_not_of(" \t\r", item.end) == text.find('\n', item.end);
  if (text[from - 1] != code[from - 1] && !ends_line) from = item.item_start;
  if (!is_last) return text.erase(from, item.end - from);
  if (container.children.size() == 1) {
    const bool bare =
        from == container.start + 1 && before_blanks(text, container.end - 1) == item.end;
    return text.erase(from, (bare ? container.end - 1 : item.end) - from);
  }
  const std::size_t comma =
      skip_blanks(code, container.children[container.children.size() - 2].end);
  return text.erase(from, item.end - from).erase(comma, 1);
}

}  // namespace reprise
