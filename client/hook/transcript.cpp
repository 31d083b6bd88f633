#include "client/hook/transcript.hpp"

#include <chrono>
#include <ctime>
#include <fstream>
#include <string>
#include <utility>

#include "proto/error.hpp"
#include "proto/utf8.hpp"

namespace reprise {

std::optional<std::int64_t> read_rows(
    const std::filesystem::path& file, std::int64_t offset,
    const std::function<void(const json::value& row, std::int64_t start)>& visit) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);  // Fails for a FIFO too.
  if (error) return std::nullopt;
  if (std::cmp_equal(offset, size)) return offset;
  if (std::cmp_greater(offset, size)) offset = 0;

  std::ifstream stream(file, std::ios::binary);
  stream.seekg(offset);
  for (std::string line; std::getline(stream, line) && !stream.eof();
       offset += std::ssize(line) + 1) {
    json::value row;
    try {
      row = parse_json(line);
    } catch (const RpcError&) {
      continue;
    }
    visit(row, offset);
  }
  return offset;
}

std::optional<Timestamp> time_of(const json::value& row) {
  const std::string text(text_of(member(row, "timestamp")));
  std::tm fields{};
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S.", &fields);
  if (rest == nullptr) return std::nullopt;
  // Not timegm, which loads the local time zone.
  namespace chrono = std::chrono;
  const chrono::sys_days day =
      chrono::year(fields.tm_year + 1900) / (fields.tm_mon + 1) / fields.tm_mday;
  const chrono::milliseconds time = day.time_since_epoch() + chrono::hours(fields.tm_hour) +
                                    chrono::minutes(fields.tm_min) + chrono::seconds(fields.tm_sec);
  return time.count() + parse_count(std::string_view(rest).substr(0, 3)).value_or(0);
}

std::int64_t count_of(const json::value& value) {
  constexpr std::int64_t plausible = 1'000'000'000;
  const std::int64_t* count = value.if_int64();
  return count != nullptr && *count >= 0 && *count <= plausible ? *count : 0;
}

}  // namespace reprise
