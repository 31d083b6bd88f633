// Finds the lines of a file in what tools have printed, whichever command printed them. No I/O.
//
// Blank lines, indentation and a number before a line are ignored. A line counts only in a run of
// lines that stand in the same order in the file, one of which occurs in the file just once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// Stands in an excerpt for each stretch of lines that it lacks.
inline constexpr std::string_view gap_mark = "[...]";

/// The lines of `text` that are neither blank nor a gap mark, trimmed. They point into it.
std::vector<std::string_view> lines_of(std::string_view text);

/// Digests of a few lines from all over a body, by which an output with much of it is recognised.
using Fingerprint = std::vector<std::uint64_t>;
Fingerprint fingerprint_of(std::string_view body);

/// The `shown` ones of the lines of `body`, as they stand in it, with a mark for each gap.
std::string excerpt(std::string_view body, const std::vector<bool>& shown);

/// Whether `output` has more of a `file` in another layout, such as joined, wrapped or quoted, than
/// the lines that are `shown` as they are.
bool is_garbled_in(std::string_view output, std::span<const std::string_view> file,
                   const std::vector<bool>& shown);

class OutputLines {
 public:
  /// The texts must outlive it.
  explicit OutputLines(std::span<const std::string_view> texts);

  struct Match {
    std::vector<bool> shown;          ///< For each of the file's lines.
    std::vector<std::size_t> places;  ///< Where those stand in the output.
  };

  /// `file` is from `lines_of`.
  [[nodiscard]] Match find(std::span<const std::string_view> file) const;

  /// These lines are one file's, and are not found for another that has them too.
  void claim(const Match& match);

  [[nodiscard]] bool has_any(const Fingerprint& fingerprint) const;

  /// Whether it has every line of `body`.
  [[nodiscard]] bool holds(std::string_view body) const;

  /// The number of its lines.
  [[nodiscard]] std::size_t size() const { return lines_.size(); }

 private:
  struct Line {
    std::string_view text;
    std::string_view unnumbered;
    bool claimed = false;
  };

  struct Entry {
    std::uint64_t digest = 0;
    std::size_t place = 0;
  };

  [[nodiscard]] std::span<const Entry> entries(std::uint64_t digest) const;

  /// Adds to `match` the run of lines around one that is at `line` in the file and `place` here.
  void add_run(std::span<const std::string_view> file, std::size_t line, std::size_t place,
               Match& match) const;

  std::span<const std::string_view> texts_;
  std::vector<Line> lines_;
  std::vector<Entry> index_;  ///< Sorted by digest.
};

}  // namespace reprise
