// fmt's implementation, for a program that does not link the shared library. Debian has no static
// fmt, and using it header-only adds three seconds to every file that formats something.
#define FMT_HEADER_ONLY

#include <fmt/format.h>

namespace reprise {
namespace {

// These are what fmt's headers leave to the library. Taking an address makes the compiler emit one.
[[gnu::used]] std::string (*const emit_vformat)(fmt::string_view, fmt::format_args) = fmt::vformat;
[[gnu::used]] void (*const emit_vprint)(std::FILE*, fmt::string_view,
                                        fmt::format_args) = fmt::vprint;
[[gnu::used]] void (*const emit_vprint_out)(fmt::string_view, fmt::format_args) = fmt::vprint;
#if FMT_VERSION < 120000
[[gnu::used]] const auto emit_assert_fail = fmt::detail::assert_fail;
#else
[[gnu::used]] const auto emit_assert_fail = fmt::assert_fail;
[[gnu::used]] const auto emit_report_error = fmt::report_error;
#endif
[[gnu::used]] const auto emit_is_printable =
    static_cast<bool (*)(std::uint32_t)>(fmt::detail::is_printable);

}  // namespace

}  // namespace reprise
