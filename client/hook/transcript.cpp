#include "client/hook/transcript.hpp"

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

}  // namespace reprise
