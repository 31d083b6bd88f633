// Reads a person's file as their editor meant it. Settings and skills both come through here.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace reprise {

inline constexpr std::size_t max_text_file_size = std::size_t{1} << 20U;

struct DecodedText {
  std::string text;      ///< Valid UTF-8 with line feeds, and no byte-order mark.
  bool guessed = false;  ///< Some bytes were not Unicode, and were read as Windows-1252.
};

/// Takes UTF-8, and UTF-16 and UTF-32 in either byte order, with any kind of line end.
DecodedText decode_text(std::string_view bytes);

/// Throws FileError.
DecodedText read_text_file(const std::filesystem::path& path);

}  // namespace reprise
