#include "base/text/digest.hpp"

#include <string>

#include <doctest/doctest.h>

namespace reprise {
namespace {

// The values are what release 0.1.0 stored for these texts.
TEST_CASE("a digest is the same in every build") {
  CHECK(digest("") == 0x553E93901E462A6E);
  CHECK(digest("a") == 0x454DDEE488C1ED6B);
  CHECK(digest("12345678") == 0x8C5B90A33A04DCA5);
  CHECK(digest("<state_snapshot>Half done, 日本語") == 0x56EA09726885DEF7);
}

}  // namespace
}  // namespace reprise
