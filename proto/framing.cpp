#include "proto/framing.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/lines.hpp"

namespace reprise {
namespace {

constexpr std::string_view length_field = "content-length:";
constexpr std::size_t max_header_size = 4096;
constexpr std::size_t npos = std::string_view::npos;

std::optional<std::size_t> content_length(std::string_view header) {
  const std::string lowered = "\n" + ascii_lower(header);
  const std::size_t field = lowered.find("\n" + std::string(length_field));
  if (field == npos) return std::nullopt;
  const std::string_view rest = std::string_view(lowered).substr(field + 1 + length_field.size());
  return parse_count(trim(rest.substr(0, rest.find('\n'))));
}

/// The size of the header at the start of `bytes`, up to and with its blank line.
std::optional<std::size_t> header_size(std::string_view bytes) {
  const std::size_t end = std::min(bytes.find("\n\r\n"), bytes.find("\n\n"));
  if (end == npos) return std::nullopt;
  return bytes.find('\n', end + 1) + 1;
}

}  // namespace

void Framer::feed(std::string_view bytes) {
  buffer_.erase(0, std::exchange(consumed_, 0));
  // One large message must not pin its memory for the life of the connection.
  if (buffer_.empty() && buffer_.capacity() > 16 * max_header_size) buffer_.shrink_to_fit();
  buffer_.append(bytes);
}

void Framer::finish() {
  if (style_ != Style::headers) feed("\n");
}

std::optional<Frame> Framer::next() {
  if (style_ == Style::undecided) decide_style();
  if (style_ == Style::undecided) return std::nullopt;
  return style_ == Style::lines ? next_line() : next_with_header();
}

std::string Framer::wrap(std::string message) const {
  if (style_ != Style::headers) return std::move(message) + '\n';
  return fmt::format("Content-Length: {}\r\n\r\n{}", message.size(), message);
}

void Framer::decide_style() {
  const std::string start = ascii_lower(unread().substr(0, length_field.size()));
  if (start == length_field) {
    style_ = Style::headers;
  } else if (!length_field.starts_with(start)) {
    style_ = Style::lines;
  }
}

std::optional<Frame> Framer::next_line() {
  for (;;) {
    const std::string_view bytes = unread();
    const std::size_t end = bytes.find('\n', std::exchange(searched_, 0));
    const bool complete = end != npos;
    const std::string_view line = bytes.substr(0, end);

    if (skipping_line_ || line.size() > limit_) {
      consumed_ += line.size() + (complete ? 1 : 0);
      const bool reported = std::exchange(skipping_line_, !complete);
      if (!reported) return Frame{.kind = Frame::Kind::too_large};
      if (!complete) return std::nullopt;
    } else if (!complete) {
      searched_ = line.size();
      return std::nullopt;
    } else {
      consumed_ += line.size() + 1;
      if (!trim(line).empty()) return Frame{.text = std::string(line)};
    }
  }
}

std::optional<Frame> Framer::next_with_header() {
  const std::size_t skipped = std::min(bytes_to_skip_, unread().size());
  consumed_ += skipped;
  bytes_to_skip_ -= skipped;

  const std::string_view bytes = unread();
  const std::optional<std::size_t> header = header_size(bytes.substr(0, max_header_size));
  if (!header && bytes.size() < max_header_size) return std::nullopt;
  if (!header) return Frame{.kind = Frame::Kind::bad_header};
  const std::optional<std::size_t> length = content_length(bytes.substr(0, *header));
  if (!length) return Frame{.kind = Frame::Kind::bad_header};

  if (*length > limit_) {
    consumed_ += *header;
    bytes_to_skip_ = *length;
    return Frame{.kind = Frame::Kind::too_large};
  }
  if (bytes.size() < *header + *length) return std::nullopt;
  consumed_ += *header + *length;
  return Frame{.text = std::string(bytes.substr(*header, *length))};
}

std::string_view Framer::unread() const {
  return std::string_view(buffer_).substr(consumed_);
}

}  // namespace reprise
