#include "client/transcript/rows.hpp"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "base/text/lines.hpp"
#include "proto/error.hpp"

namespace reprise {

json::value parse_row(std::string_view line) {
  try {
    return parse_json(line);
  } catch (const RpcError&) {
    return {};
  }
}

std::optional<std::int64_t> read_rows(
    const Files& files, const fs::path& file, ByteRange range,
    const std::function<void(const json::value& row, std::int64_t start)>& visit) {
  return files.read_lines(file, range, [&](std::string_view line, std::int64_t start) {
    if (const json::value row = parse_row(line); row.is_object()) visit(row, start);
  });
}

std::optional<Timestamp> time_of(const json::value& row) {
  return parse_time(text_of(member(row, "timestamp")));
}

std::int64_t count_of(const json::value& value) {
  constexpr std::int64_t plausible = 1'000'000'000;
  const std::int64_t* count = value.if_int64();
  return count != nullptr && *count >= 0 && *count <= plausible ? *count : 0;
}

std::string text_of_blocks(const json::value& content) {
  std::string text(text_of(content));
  for (const json::value& block : elements_of(content)) {
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    text += text_of(member(block, "text"));
  }
  return text;
}

std::optional<std::string_view> enclosed(std::string_view text, std::string_view start,
                                         std::string_view end) {
  const std::size_t first = text.find(start);
  if (first == std::string_view::npos) return std::nullopt;
  text.remove_prefix(first + start.size());
  const std::size_t last = text.rfind(end);
  if (last == std::string_view::npos) return std::nullopt;
  return text.substr(0, last);
}

std::optional<std::int64_t> count_after(std::string_view text, std::string_view lead) {
  const std::size_t at = text.find(lead);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(at + lead.size());
  return parse_count(text.substr(0, text.find_first_not_of("0123456789")));
}

json::value first_row_with(const Files& files, const fs::path& file, std::string_view name) {
  constexpr int most_rows = 50;
  json::value found;
  const auto look = [&](const json::value& row, std::int64_t) {
    if (row.get_object().contains(name)) found = row;
  };
  std::int64_t offset = 0;
  for (int rows = 0; rows < most_rows && found.is_null(); ++rows) {
    const std::int64_t next = read_rows(files, file, {offset, offset + 1}, look).value_or(0);
    if (next <= std::exchange(offset, next)) break;
  }
  return found;
}

Timestamp last_time_in(const Files& files, const fs::path& file) {
  constexpr std::int64_t tail = std::int64_t{64} << 10U;
  std::vector<std::string> lines;
  static_cast<void>(files.read_lines(
      file, {std::max<std::int64_t>(0, files.size(file).value_or(0) - tail)},
      [&lines](std::string_view line, std::int64_t) { lines.emplace_back(line); }));
  for (const std::string& line : std::views::reverse(lines)) {
    if (const std::optional<Timestamp> time = time_of(parse_row(line))) return *time;
  }
  return files.modified(file);
}

}  // namespace reprise
