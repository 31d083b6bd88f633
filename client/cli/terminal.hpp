// Output for people. Everything goes through here, so no control character in a name, a path or a
// summary reaches the terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace reprise {

enum class Tone : std::uint8_t { plain, strong, faint, good, warning, bad };

struct Cell {
  Cell(std::string content, Tone colour = Tone::plain)  // NOLINT(*-explicit-*)
      : text(std::move(content)), tone(colour) {}
  Cell(const char* content) : text(content) {}  // NOLINT(*-explicit-*)

  std::string text;
  Tone tone = Tone::plain;
};

using Row = std::vector<Cell>;

/// Builds a page of text.
class Page {
 public:
  /// With colour and a width if standard output is a terminal, and no colour with NO_COLOR. In a
  /// pipe, COLUMNS sets a width.
  static Page for_stdout();

  Page(bool colour, std::optional<std::size_t> width) : colour_(colour), width_(width) {}

  /// The cells run on, with nothing between them.
  void line(const Row& cells = {});

  /// Text that keeps its line ends and tabs.
  void block(std::string_view text);

  /// Aligned columns. With `clip`, the last one is cut at the edge instead of wrapped.
  void table(const std::vector<Row>& rows, std::size_t indent = 0, bool clip = false);

  /// Prints the page so far, and empties it. False if that failed.
  bool flush();

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  /// From `column`, and from `indent` after each break between words. Returns where it ends.
  std::size_t write_wrapped(std::string_view text, Tone tone, std::size_t column,
                            std::size_t indent);
  void write(std::string_view text, Tone tone);

  bool colour_;
  std::optional<std::size_t> width_;
  std::string text_;
};

/// At most `most` columns wide.
std::string clipped(const std::string& text, std::size_t most);

/// A table's first row.
Row headings(const std::vector<std::string>& names);

/// JSON with the controls that it allows in strings escaped too.
std::string escape_controls_in_json(std::string_view json);

}  // namespace reprise
