#include "proto/codec.hpp"

#include <ostream>

#include <doctest/doctest.h>

#include "proto/error.hpp"
#include "proto/session_facts.hpp"

namespace reprise {
namespace {

template <class T>
T from(std::string_view text) {
  return decode<T>(parse_json(text));
}

TEST_CASE("a bad field is named by its path") {
  CHECK_THROWS_WITH_AS(from<EventParams>(R"({"session": {"host": "h"}})"),
                       "session.id: expected a string, got nothing", RpcError);
  CHECK_THROWS_WITH(
      from<ReportCompacted::Params>(R"({"session": {"host": "h", "id": "1"}, "kept": ["a", 7]})"),
      "kept[1]: expected an object, got 7");
  CHECK_THROWS_WITH(from<EventParams>("[1]"), "params: expected an object, got an array");
}

TEST_CASE("a number is whole, not negative, and exact") {
  CHECK(from<std::int64_t>("1e3") == 1000);
  for (const char* number : {"-1", "1.5", "\"1\"", "1e300", "9007199254740993", "true"}) {
    CHECK_THROWS_AS(from<std::int64_t>(number), RpcError);
  }
}

TEST_CASE("unknown fields are ignored, and null is absent") {
  const auto ref = from<SessionRef>(R"({"host": "h", "id": "1", "agent": null, "new": {}})");
  CHECK(serialize_json(encode(ref)) == R"({"host":"h","id":"1"})");
}

TEST_CASE("a nullable field is written as null") {
  CHECK(encode(ReportUsage::Result{}).at("context_tokens").is_null());
}

TEST_CASE("a kind from a later version does not break a client") {
  CHECK(from<Omission>(R"({"kind": "hologram", "reason": "budget"})").kind == Kind::other);
}

TEST_CASE("broken Unicode becomes U+FFFD in both directions") {
  CHECK(from<std::string>(R"("a\ud83d b\ude00 \ud83d\ude00 \\ud83d")") == "a� b� 😀 \\ud83d");
  CHECK(from<std::string>("\"a\xFF\xC0\xAF\"") == "a���");
  CHECK(serialize_json(json::value("\xED\xA0\x80")) == "\"���\"");
}

TEST_CASE("nesting is limited to 128") {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  CHECK(parse_json(nested(128)).is_array());
  CHECK_THROWS_WITH(parse_json(nested(129)), "JSON is nested deeper than 128 levels");
}

}  // namespace
}  // namespace reprise
