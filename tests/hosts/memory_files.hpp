// Files for an adapter or a reader under test, with no disk.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/lines.hpp"
#include "client/transcript/files.hpp"

namespace reprise {

class MemoryFiles final : public Files {
 public:
  [[nodiscard]] bool exists(const fs::path& path) const override { return texts.contains(path); }

  [[nodiscard]] fs::path real_path(const fs::path& path) const override {
    return path.lexically_normal();
  }

  [[nodiscard]] Timestamp modified(const fs::path& /*file*/) const override { return 0; }

  [[nodiscard]] std::vector<fs::path> list(const fs::path& folder,
                                           std::string_view suffix) const override {
    std::vector<fs::path> files;
    for (const auto& [file, text] : texts) {
      if (file.parent_path() == folder && file.native().ends_with(suffix)) files.push_back(file);
    }
    return files;
  }

  [[nodiscard]] std::optional<std::string> read(const fs::path& file,
                                                std::size_t /*limit*/) const override {
    return exists(file) ? std::optional(texts.at(file)) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::int64_t> size(const fs::path& file) const override {
    return exists(file) ? std::optional(std::ssize(texts.at(file))) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::int64_t> read_lines(const fs::path& file, ByteRange range,
                                                       const LineVisitor& visit) const override {
    if (!exists(file)) return std::nullopt;
    std::int64_t offset = range.from;
    std::string_view rest =
        std::string_view(texts.at(file)).substr(static_cast<std::size_t>(offset));
    while (!rest.empty() && offset < range.to) {
      const std::string_view line = take_line(rest);
      visit(line, offset);
      offset += std::ssize(line) + 1;
    }
    return offset;
  }

  std::map<fs::path, std::string> texts;
};

}  // namespace reprise
