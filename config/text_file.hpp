// Reads a person's file as their editor meant it. Settings and skills both come through here.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace reprise {

inline constexpr std::size_t max_text_file_size = std::size_t{1} << 20U;

struct DecodedText {
  std::string text;         ///< Valid UTF-8 with line feeds, and no byte-order mark.
  bool ill_formed = false;  ///< Some bytes were not UTF-8, and have become U+FFFD.
};

/// A byte-order mark says that the bytes are UTF-16. Otherwise they are UTF-8.
DecodedText decode_text(std::string_view bytes);

/// Throws FileError.
DecodedText read_text_file(const std::filesystem::path& path);

/// For a text that must come back word for word. Throws FileError, which names its `source`, if it
/// is no text or some of its bytes were lost.
std::string exact_text(DecodedText decoded, const std::filesystem::path& source);

}  // namespace reprise
