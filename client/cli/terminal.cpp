#include "client/cli/terminal.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/os/terminal.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"

namespace reprise {
namespace {

constexpr std::size_t column_gap = 2;

/// These can make a line read differently from what it holds.
bool overrides_direction(char32_t value) {
  return (value >= 0x202A && value <= 0x202E) || (value >= 0x2066 && value <= 0x2069);
}

std::string printable(std::string_view text, bool keep_layout) {
  std::string safe;
  for_each_code_point(text, [&](CodePoint point, std::string_view) {
    const char32_t value = point.value;
    if (value == '\n' || value == '\t') {
      safe += keep_layout ? static_cast<char>(value) : ' ';
    } else {
      const bool unsafe = is_control(value) || overrides_direction(value);
      append_utf8(safe, unsafe ? replacement_character : value);
    }
  });
  return safe;
}

std::size_t width_of(std::string_view text) {
  std::size_t columns = 0;
  for_each_code_point(
      text, [&](CodePoint point, std::string_view) { columns += columns_of(point.value); });
  return columns;
}

}  // namespace

std::string clipped(const std::string& text, std::size_t most) {
  constexpr std::string_view ellipsis = "...";
  if (width_of(text) <= most) return text;
  std::string start;
  std::size_t columns = ellipsis.size();
  for_each_code_point(text, [&](CodePoint point, std::string_view bytes) {
    columns += columns_of(point.value);
    if (columns <= most) start += bytes;
  });
  return start.append(ellipsis);
}

Page Page::for_stdout() {
  const std::optional<TerminalSize> size = terminal_size();
  if (!size) {
    const std::int64_t columns = parse_count(environment("COLUMNS").value_or("")).value_or(0);
    return {false, columns > 0 ? std::optional(static_cast<std::size_t>(columns)) : std::nullopt};
  }
  return {!environment("NO_COLOR") && environment("TERM") != "dumb",
          size->columns > 0 ? std::optional(size->columns) : std::nullopt};
}

void Page::line(const Row& cells) {
  const std::size_t indent = cells.empty() ? 0 : cells.front().text.find_first_not_of(' ');
  std::size_t column = 0;
  for (const Cell& cell : cells)
    column = write_wrapped(printable(cell.text, false), cell.tone, column, indent == 0 ? 0 : 2);
  text_ += '\n';
}

void Page::block(std::string_view text) {
  text_ += printable(text, true);
  if (!text.ends_with('\n')) text_ += '\n';
}

void Page::table(const std::vector<Row>& rows, std::size_t indent, bool clip) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], width_of(printable(row[i].text, false)));
    }
  }

  constexpr std::size_t narrowest_clip = 12;
  for (const Row& row : rows) {
    std::size_t start = indent;  // Where the next cell begins.
    std::size_t written = 0;
    for (std::size_t i = 0; i < row.size(); start += widths[i++] + column_gap) {
      std::string text = printable(row[i].text, false);
      if (text.empty()) continue;
      if (clip && width_ && i + 1 == row.size()) {
        text = clipped(text, std::max(*width_, start + narrowest_clip) - start);
      }
      text_.append(start - written, ' ');
      if (i + 1 == row.size()) {
        write_wrapped(text, row[i].tone, start, start);
      } else {
        write(text, row[i].tone);
      }
      written = start + width_of(text);
    }
    text_ += '\n';
  }
}

bool Page::flush() {
  const std::string text = std::exchange(text_, {});
  return std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0;
}

std::size_t Page::write_wrapped(std::string_view text, Tone tone, std::size_t column,
                                std::size_t indent) {
  const std::size_t edge = width_.value_or(std::numeric_limits<std::size_t>::max());
  indent = std::min(indent, edge / 2);
  std::string line;
  while (!text.empty()) {
    std::string_view word = text.substr(0, text.find(' ', text.find_first_not_of(' ')));
    text.remove_prefix(word.size());
    if (column > indent && column + width_of(word) > edge) {
      write(std::exchange(line, {}), tone);
      text_.append("\n").append(indent, ' ');
      column = indent;
      word.remove_prefix(std::min(word.size(), word.find_first_not_of(' ')));
    }
    line += word;
    column += width_of(word);
  }
  write(line, tone);
  return column;
}

void Page::write(std::string_view text, Tone tone) {
  static constexpr std::array codes{0, 1, 2, 32, 33, 31};
  if (colour_ && tone != Tone::plain && !text.empty()) {
    text_ += fmt::format("\x1B[{}m{}\x1B[0m", codes.at(static_cast<std::size_t>(tone)), text);
  } else {
    text_ += text;
  }
}

Row headings(const std::vector<std::string>& names) {
  Row row;
  for (const std::string& name : names) row.emplace_back(name, Tone::faint);
  return row;
}

std::string escape_controls_in_json(std::string_view json) {
  std::string safe;
  for_each_code_point(json, [&](CodePoint point, std::string_view bytes) {
    if (is_control(point.value) || overrides_direction(point.value)) {
      safe += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(point.value));
    } else {
      safe += bytes;
    }
  });
  return safe;
}

}  // namespace reprise
