#include "proto/framing.hpp"

#include <ostream>
#include <vector>

#include <doctest/doctest.h>

namespace reprise {
namespace {

using Texts = std::vector<std::string>;

/// Feeds `stream` in pieces of `step` bytes.
Texts frames_of(std::string_view stream, std::size_t step, std::size_t limit = 100) {
  Framer framer(limit);
  Texts texts;
  for (std::size_t at = 0; at < stream.size() + step; at += step) {
    if (at < stream.size()) {
      framer.feed(stream.substr(at, step));
    } else {
      framer.finish();
    }
    while (const std::optional<Frame> frame = framer.next()) {
      if (frame->kind == Frame::Kind::bad_header) return {"bad header"};
      texts.push_back(frame->kind == Frame::Kind::too_large ? "too large" : frame->text);
    }
  }
  return texts;
}

void check_frames(std::string_view stream, const Texts& expected, std::size_t limit = 100) {
  for (std::size_t step = 1; step <= stream.size(); ++step) {
    CAPTURE(step);
    CHECK(frames_of(stream, step, limit) == expected);
  }
}

TEST_CASE("lines are messages, however the bytes arrive") {
  check_frames("{}\n\n \r\n[1]\nlast", {"{}", "[1]", "last"});
  check_frames("Content", {"Content"});
}

TEST_CASE("a stream that begins with Content-Length has LSP framing") {
  check_frames("Content-Length: 3\r\n\r\na\nbContent-Type: x\r\ncontent-length:2\n\n{}",
               {"a\nb", "{}"});
}

TEST_CASE("a message over the limit is reported once, and the next one is read") {
  check_frames("12345\n123456789\nok\n", {"12345", "too large", "ok"}, 5);
  check_frames("Content-Length: 6\r\n\r\n123456Content-Length: 2\r\n\r\nok", {"too large", "ok"},
               5);
}

TEST_CASE("a header without a usable length ends the stream") {
  for (const char* length : {"-1", "x", "", "1 2", "99999999999999999999999"}) {
    check_frames(std::string("Content-Length: ") + length + "\r\n\r\n{}", {"bad header"});
  }
  CHECK(frames_of("Content-Length: 1" + std::string(5000, ' '), 512) == Texts{"bad header"});
}

TEST_CASE("a reply has the framing of the request") {
  Framer framer;
  CHECK(framer.wrap("{}") == "{}\n");
  framer.feed("Content-Length: 0\r\n\r\n");
  CHECK(framer.next());
  CHECK(framer.wrap("é") == "Content-Length: 2\r\n\r\né");
}

}  // namespace
}  // namespace reprise
