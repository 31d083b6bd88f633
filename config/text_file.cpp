#include "config/text_file.hpp"

#include <cstring>
#include <utility>

#include <boost/endian/conversion.hpp>
#include <boost/nowide/utf/convert.hpp>

#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"

namespace reprise {
namespace {

using boost::endian::order;

std::string utf16_to_utf8(std::string_view bytes, order byte_order) {
  std::u16string units(bytes.size() / sizeof(char16_t), 0);
  const std::string_view whole_units = bytes.substr(0, units.size() * sizeof(char16_t));
  std::memcpy(units.data(), whole_units.data(), whole_units.size());
  for (char16_t& unit : units)
    unit = boost::endian::conditional_reverse(unit, byte_order, order::native);
  return boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size());
}

std::string as_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return utf16_to_utf8(bytes, order::little);
  if (bytes.starts_with("\xFE\xFF")) return utf16_to_utf8(bytes, order::big);
  return std::string(bytes);
}

}  // namespace

DecodedText decode_text(std::string_view bytes) {
  std::string text = as_utf8(bytes);
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  const bool ill_formed = !is_valid_utf8(text);
  if (ill_formed) text = repair_utf8(std::move(text));
  return {.text = with_line_feeds(std::move(text)), .ill_formed = ill_formed};
}

DecodedText read_text_file(const fs::path& path) {
  return decode_text(read_file(path, max_text_file_size));
}

std::string exact_text(DecodedText decoded, const fs::path& source) {
  if (decoded.text.find('\0') != std::string::npos)
    throw FileError(source, std::errc::illegal_byte_sequence, "not a text file");
  if (decoded.ill_formed) {
    throw FileError(source, std::errc::illegal_byte_sequence,
                    "it is not UTF-8, so it would be garbled; convert it, as with `iconv -f "
                    "WINDOWS-1252 -t UTF-8`");
  }
  return std::move(decoded.text);
}

}  // namespace reprise
