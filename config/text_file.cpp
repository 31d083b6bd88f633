#include "config/text_file.hpp"

#include <optional>

#include "proto/file.hpp"
#include "proto/utf8.hpp"

namespace reprise {
namespace {

using namespace std::string_view_literals;

struct WideEncoding {
  std::size_t unit_size = 2;
  bool big_endian = false;
};

/// By the byte-order mark, or by the zero bytes of two ASCII characters at the start.
std::optional<WideEncoding> wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return WideEncoding{.unit_size = 4};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return WideEncoding{.unit_size = 4, .big_endian = true};
  if (bytes.starts_with("\xFF\xFE")) return WideEncoding{};
  if (bytes.starts_with("\xFE\xFF")) return WideEncoding{.big_endian = true};

  std::string zeros;
  for (const char byte : bytes.substr(0, 4)) zeros += byte == '\0' ? '0' : 'x';
  if (zeros == "x0x0") return WideEncoding{};
  if (zeros == "0x0x") return WideEncoding{.big_endian = true};
  return std::nullopt;
}

std::string decode_wide(std::string_view bytes, WideEncoding encoding) {
  const std::size_t size = encoding.unit_size;
  const auto unit_at = [&](std::size_t at) {
    char32_t unit = 0;
    for (std::size_t i = 0; i < size && at + size <= bytes.size(); ++i) {
      const char byte = bytes[at + (encoding.big_endian ? i : size - 1 - i)];
      unit = (unit << 8U) | static_cast<unsigned char>(byte);
    }
    return unit;
  };

  std::string text;
  for (std::size_t at = 0; at + size <= bytes.size(); at += size) {
    char32_t value = unit_at(at);
    if (is_high_surrogate(value) && is_low_surrogate(unit_at(at + size))) {
      at += size;
      value = 0x10000 + ((value - 0xD800) << 10U) + (unit_at(at) - 0xDC00);
    } else if (is_high_surrogate(value) || is_low_surrogate(value) || value > 0x10FFFF) {
      value = replacement_character;
    }
    append_utf8(text, value);
  }
  return text;
}

/// Keeps what is well-formed UTF-8, since a file may have been edited in both encodings.
std::string decode_windows_1252(std::string_view bytes) {
  static constexpr std::u32string_view from_0x80 =
      U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD"
      U"\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  std::string text;
  for_each_code_point(bytes, [&](CodePoint point, std::string_view sequence) {
    const auto byte = static_cast<unsigned char>(sequence.front());
    if (!point.valid) point.value = byte < 0xA0 ? from_0x80.at(byte - 0x80U) : byte;
    append_utf8(text, point.value);
  });
  return text;
}

}  // namespace

DecodedText decode_text(std::string_view bytes) {
  DecodedText decoded;
  if (const std::optional<WideEncoding> encoding = wide_encoding(bytes)) {
    decoded.text = decode_wide(bytes, *encoding);
  } else if (is_valid_utf8(bytes)) {
    decoded.text = bytes;
  } else {
    decoded = {.text = decode_windows_1252(bytes), .guessed = true};
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (decoded.text.starts_with(byte_order_mark)) decoded.text.erase(0, byte_order_mark.size());
  decoded.text = with_line_feeds(std::move(decoded.text));
  return decoded;
}

DecodedText read_text_file(const fs::path& path) {
  return decode_text(read_file(path, max_text_file_size));
}

}  // namespace reprise
