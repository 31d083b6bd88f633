// Cuts a byte stream into messages: one a line, or LSP's `Content-Length` framing when the stream
// begins with that header. Bytes in, frames out; no I/O.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace reprise {

inline constexpr std::size_t max_message_size = std::size_t{16} << 20U;

struct Frame {
  enum class Kind : std::uint8_t {
    message,
    too_large,   ///< The message is skipped as it arrives, and the stream goes on after it.
    bad_header,  ///< The next message's start is unknown, so the stream is over.
  };
  Kind kind = Kind::message;
  std::string text;
};

class Framer {
 public:
  explicit Framer(std::size_t limit = max_message_size) : limit_(limit) {}

  void feed(std::string_view bytes);

  /// The peer has finished writing: a last line needs no line end.
  void finish();

  /// The next frame, or nothing until more is fed.
  std::optional<Frame> next();

  /// `message` in the framing that the peer uses.
  [[nodiscard]] std::string wrap(std::string message) const;

 private:
  enum class Style : std::uint8_t { undecided, lines, headers };

  void decide_style();
  std::optional<Frame> next_line();
  std::optional<Frame> next_with_header();
  [[nodiscard]] std::string_view unread() const;

  std::size_t limit_;
  Style style_ = Style::undecided;
  std::string buffer_;
  std::size_t consumed_ = 0;  ///< Bytes of `buffer_` that are done with.
  std::size_t searched_ = 0;  ///< Unread bytes known to hold no line end.
  bool skipping_line_ = false;
  std::size_t bytes_to_skip_ = 0;
};

}  // namespace reprise
