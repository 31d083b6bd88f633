#include "client/hook/transcript.hpp"

#include <fstream>
#include <string>
#include <utility>

#include "proto/error.hpp"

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

std::int64_t count_of(const json::value& value) {
  constexpr std::int64_t plausible = 1'000'000'000;
  const std::int64_t* count = value.if_int64();
  return count != nullptr && *count >= 0 && *count <= plausible ? *count : 0;
}

}  // namespace reprise
