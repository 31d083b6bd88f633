// fmt's implementation, for a program that does not link the shared library. Debian has no static
// fmt, and using it header-only adds three seconds to every file that formats something.
#define FMT_HEADER_ONLY
// It marks what fmt's headers leave to the library. The compiler emits whatever is `used`.
#define FMT_API __attribute__((used))

#include <fmt/format.h>  // NOLINT(misc-include-cleaner)
