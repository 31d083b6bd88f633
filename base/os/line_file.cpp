#include "base/os/line_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <string>

#include "base/os/unique_fd.hpp"

namespace reprise {

std::optional<std::int64_t> for_each_line(const std::filesystem::path& file, ByteRange range,
                                          std::size_t longest, const LineVisitor& visit) {
  constexpr std::int64_t largest_block = std::int64_t{1} << 16U;
  const UniqueFd fd(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!fd || ::fstat(fd.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  std::int64_t start = range.from <= status.st_size ? range.from : 0;
  std::string block(static_cast<std::size_t>(std::min(largest_block, status.st_size - start)),
                    '\0');
  std::string begun;  // The part of the current line that earlier blocks had.
  for (std::int64_t offset = start; offset < status.st_size && start < range.to;) {
    const ssize_t size = ::pread(fd.get(), block.data(), block.size(), offset);
    if (size <= 0) break;
    offset += size;
    std::string_view rest(block.data(), static_cast<std::size_t>(size));
    while (!rest.empty() && start < range.to) {
      const std::size_t end = rest.find('\n');
      const std::string_view piece = rest.substr(0, end);
      const bool is_whole = begun.empty() && end != std::string_view::npos;
      if (!is_whole && begun.size() <= longest) begun += piece;
      if (end == std::string_view::npos) break;
      visit(is_whole ? piece : begun, start);
      begun.clear();
      rest.remove_prefix(end + 1);
      start = offset - std::ssize(rest);
    }
  }
  if (range.with_open_line && !begun.empty()) visit(begun, start);
  return start;
}

}  // namespace reprise
