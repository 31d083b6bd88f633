#include "daemon/skills/output_lines.hpp"

#include <algorithm>
#include <array>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"

namespace reprise {
namespace {

constexpr std::size_t lines_in_fingerprint = 16;
constexpr std::size_t shortest_run = 16;  ///< In bytes. Less may be in any output by chance.
constexpr std::size_t most_places_tried = 8;

/// `line` without the number that `nl`, `grep -n` or a host's reader has put before it. A
/// terminal turns the tab after it into spaces.
std::string_view without_number(std::string_view line) {
  const std::size_t digits = line.find_first_not_of("0123456789");
  if (digits == std::string_view::npos) return {};
  for (const std::string_view mark : std::array{"\t", ":", "|", "→", " |", " │", "  "}) {
    if (digits > 0 && line.substr(digits).starts_with(mark))
      return trim(line.substr(digits + mark.size()));
  }
  return line;
}

std::string letters_and_digits(std::string_view text) {
  std::string kept = ascii_lower(text);
  std::erase_if(kept, [](char each) {
    const bool is_ascii = static_cast<unsigned char>(each) < 0x80;
    return is_ascii && (each < 'a' || each > 'z') && (each < '0' || each > '9');
  });
  return kept;
}

}  // namespace

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (!line.empty() && line != gap_mark) lines.push_back(line);
  }
  return lines;
}

Fingerprint fingerprint_of(std::string_view body) {
  Fingerprint fingerprint;
  const std::size_t stride = body.size() / lines_in_fingerprint;
  while (!body.empty()) {
    std::string_view longest;
    for (const std::size_t start = body.size(); !body.empty() && start - body.size() <= stride;) {
      const std::string_view line = take_line(body);
      if (line.size() > longest.size()) longest = line;
    }
    fingerprint.push_back(digest(trim(longest)));
  }
  return fingerprint;
}

std::string excerpt(std::string_view body, const std::vector<bool>& shown) {
  const std::vector<std::string_view> lines = lines_of(body);
  const auto offset_of = [&](std::size_t line) {
    return static_cast<std::size_t>(lines[line].data() - body.data());
  };
  std::string text;
  for (std::size_t first = 0, end = 0; first < lines.size(); first = end) {
    while (end < lines.size() && shown[end] == shown[first]) ++end;
    const std::size_t start = body.rfind('\n', offset_of(first)) + 1;
    const std::size_t size = offset_of(end - 1) + lines[end - 1].size() - start;
    text.append(first > 0 ? "\n" : "").append(shown[first] ? body.substr(start, size) : gap_mark);
  }
  return text;
}

bool is_garbled_in(std::string_view output, std::span<const std::string_view> file,
                   const std::vector<bool>& shown) {
  constexpr std::size_t most_samples = 128;
  constexpr std::size_t more_than_a_search = 8;  // Samples in a row. A search's hits are scattered.
  const std::string printed = letters_and_digits(output);
  std::size_t samples = 0;
  std::size_t intact = 0;
  std::size_t run = 0;
  std::size_t longest_run = 0;
  for (std::size_t i = 0; i < file.size(); i += 1 + (file.size() / most_samples)) {
    const std::string line = letters_and_digits(file[i]);
    if (line.size() < shortest_run) continue;
    ++samples;
    intact += shown[i] ? 1U : 0U;
    run = !shown[i] && printed.find(line) != std::string::npos ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
  }
  return longest_run > intact && (longest_run >= more_than_a_search || 2 * longest_run > samples);
}

OutputLines::OutputLines(std::span<const std::string_view> texts) : texts_(texts) {
  for (const std::string_view text : texts) {
    for (const std::string_view line : lines_of(text)) {
      const std::string_view unnumbered = without_number(line);
      index_.push_back({digest(line), lines_.size()});
      if (unnumbered != line) index_.push_back({digest(unnumbered), lines_.size()});
      lines_.push_back({line, unnumbered});
    }
  }
  std::ranges::sort(index_, {}, &Entry::digest);
}

OutputLines::Match OutputLines::find(std::span<const std::string_view> file) const {
  std::vector<Entry> own;
  for (const std::string_view line : file) own.push_back({digest(line), own.size()});
  std::ranges::sort(own, {}, &Entry::digest);

  Match match{.shown = std::vector<bool>(file.size())};
  for (std::size_t i = 0; i < own.size(); ++i) {
    const auto [key, line] = own[i];
    const bool recurs =
        (i > 0 && own[i - 1].digest == key) || (i + 1 < own.size() && own[i + 1].digest == key);
    if (recurs || match.shown[line]) continue;
    const std::span<const Entry> found = entries(key);
    for (const Entry& entry : found.first(std::min(found.size(), most_places_tried)))
      add_run(file, line, entry.place, match);
  }
  return match;
}

void OutputLines::add_run(std::span<const std::string_view> file, std::size_t line,
                          std::size_t place, Match& match) const {
  if (lines_[place].claimed) return;
  std::vector<std::size_t> run_lines{line};
  std::vector<std::size_t> run_places{place};
  std::size_t bytes = file[line].size();
  // An index that is stepped back from 0 wraps around, and so is out of range too.
  for (const std::size_t step : {std::size_t{1}, std::string_view::npos}) {
    for (std::size_t at = line + step, here = place + step; at < file.size() && here < size();
         here += step) {
      const Line& printed = lines_[here];
      const bool is_same = printed.text == file[at] || printed.unnumbered == file[at];
      if (!is_same && printed.unnumbered.empty()) continue;  // A blank line with its number.
      // A host's label may come before the first line, and the next file's start after the last.
      const bool is_edge = step == 1 ? at + 1 == file.size() && printed.text.starts_with(file[at])
                                     : printed.text.ends_with(file[at]);
      if (!is_edge && (!is_same || printed.claimed)) break;
      run_lines.push_back(at);
      bytes += file[at].size();
      if (!is_same) break;
      run_places.push_back(here);
      at += step;
    }
  }
  if (bytes < shortest_run && run_lines.size() < file.size()) return;
  for (const std::size_t each : run_lines) match.shown[each] = true;
  match.places.insert(match.places.end(), run_places.begin(), run_places.end());
}

void OutputLines::claim(const Match& match) {
  for (const std::size_t place : match.places) lines_[place].claimed = true;
}

bool OutputLines::has_any(const Fingerprint& fingerprint) const {
  return std::ranges::any_of(fingerprint, [&](std::uint64_t key) { return !entries(key).empty(); });
}

bool OutputLines::holds(std::string_view body) const {
  if (lines_.empty() || body.empty()) return false;
  const auto has_it = [&](std::string_view text) {
    return text.find(body) != std::string_view::npos;
  };
  return std::ranges::any_of(texts_, has_it) ||
         std::ranges::count(find(lines_of(body)).shown, false) == 0;
}

std::span<const OutputLines::Entry> OutputLines::entries(std::uint64_t digest) const {
  const auto found = std::ranges::equal_range(index_, digest, {}, &Entry::digest);
  return {found.begin(), found.end()};
}

}  // namespace reprise
