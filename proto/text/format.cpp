// The one file that compiles fmt's implementation. Debian has no static fmt, which a static program
// would need, and using it header-only adds three seconds to every file that formats something.
#define FMT_HEADER_ONLY

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "proto/text/names.hpp"

namespace reprise {
namespace {

// These are what <fmt/core.h> leaves to the library. Taking an address makes the compiler emit one.
[[gnu::used]] std::string (*const emit_vformat)(fmt::string_view, fmt::format_args) = fmt::vformat;
[[gnu::used]] void (*const emit_vprint)(std::FILE*, fmt::string_view,
                                        fmt::format_args) = fmt::vprint;
[[gnu::used]] void (*const emit_vprint_out)(fmt::string_view, fmt::format_args) = fmt::vprint;
[[gnu::used]] const auto emit_assert_fail = fmt::detail::assert_fail;

}  // namespace

std::string comma_separated(std::span<const std::string> names) {
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace reprise
