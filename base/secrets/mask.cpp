#include "base/secrets/mask.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/secrets/credentials.hpp"
#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"

namespace reprise {
namespace {

constexpr std::string_view ellipsis = " ...";
constexpr std::int64_t heaviest_command = 200;

// An id is six of U+FDD0 to U+FDDF for the digest, and one of U+FDE0 to U+FDEF for the size.
constexpr std::string_view id_lead = "\xEF\xB7";
constexpr unsigned first_digit = 0x90;
constexpr unsigned first_size = 0xA0;
constexpr unsigned digit_values = 16;

/// The last byte of the id's character that `text` begins with, or 0.
unsigned id_byte_at(std::string_view text) {
  if (!text.starts_with(id_lead) || text.size() == id_lead.size()) return 0;
  const unsigned last = static_cast<unsigned char>(text[id_lead.size()]);
  return last >= first_digit && last < first_size + digit_values ? last : 0;
}

thread_local std::vector<std::string>* masked_values = nullptr;

/// The bytes from `from` to `end`, with a mask for each credential that reaches into them.
std::string masked_range(std::string_view text, TextKind kind, std::size_t from, std::size_t end,
                         std::string_view on_disk = {}) {
  std::string masked;
  std::size_t covered = 0;
  for (const std::string_view value : credentials_in(text, kind)) {
    const auto start = static_cast<std::size_t>(value.data() - text.data());
    const std::size_t stop = start + value.size();
    if (stop <= from || start >= end || !first_mask(value).empty()) continue;
    if (on_disk.find(value) != std::string_view::npos) continue;
    if (start > from) masked += text.substr(from, start - from);
    const std::string_view rest = value.substr(covered - std::min(covered, start));
    masked += mask_for(rest);
    if (masked_values != nullptr) masked_values->emplace_back(rest);
    from = covered = stop;
  }
  return from < end ? masked.append(text.substr(from, end - from)) : masked;
}

std::string masked_command_once(std::string_view command) {
  // Far more than is kept, since the sign of a credential may come long after it.
  constexpr std::int64_t heaviest_examined = 4000;
  command = trim(command);
  const bool was_cut = command.ends_with(ellipsis);
  if (was_cut) command.remove_suffix(ellipsis.size());
  const std::string_view examined = prefix_within(command, heaviest_examined);
  const std::size_t end = std::min(examined.size(), examined.find('\n'));
  std::string line = one_line(masked_range(examined, TextKind::command, 0, end));
  if (!was_cut && end == command.size() && weight_of(line) <= heaviest_command) return line;
  const std::string_view kept = trim(prefix_within(line, heaviest_command - std::ssize(ellipsis)));
  return std::string(kept).append(kept.empty() ? trim(ellipsis) : ellipsis);
}

}  // namespace

std::string mask_text(std::string_view text, std::string_view on_disk) {
  return masked_range(text, TextKind::prose, 0, text.size(), on_disk);
}

std::string mask_command(std::string_view command) {
  // Cutting and tidying may show what a first pass could not see.
  std::string masked(command);
  for (int passes = 0; passes < 5; ++passes) {
    std::string again = masked_command_once(masked);
    if (again == masked) return masked;
    masked = std::move(again);
  }
  return std::string(trim(ellipsis));
}

std::string mask_part(std::string_view text, std::size_t from, std::size_t size) {
  return masked_range(text, TextKind::prose, from, std::min(text.size(), from + size));
}

std::vector<std::string> values_masked_by(const std::function<void()>& work) {
  std::vector<std::string> values;
  masked_values = &values;
  try {
    work();
  } catch (...) {
    masked_values = nullptr;
    throw;
  }
  masked_values = nullptr;
  return values;
}

std::string mask_for(std::string_view value) {
  std::string mask(mask_stars);
  const auto append = [&mask](std::uint64_t byte) {
    mask.append(id_lead).push_back(static_cast<char>(byte));
  };
  std::uint64_t hash = digest(value);
  for (int place = 0; place < 6; ++place, hash /= digit_values)
    append(first_digit + (hash % digit_values));
  const auto width = static_cast<std::uint64_t>(std::bit_width(value.size()));
  append(first_size + std::min<std::uint64_t>(width, digit_values - 1));
  return mask;
}

std::string_view first_mask(std::string_view text) {
  std::size_t start = text.find(id_lead);
  while (start != std::string_view::npos && id_byte_at(text.substr(start)) == 0)
    start = text.find(id_lead, start + 1);
  if (start == std::string_view::npos) return {};
  std::size_t end = start;
  while (id_byte_at(text.substr(end)) != 0) end += id_lead.size() + 1;
  for (std::size_t left = mask_stars.size(); left > 0 && start > 0 && text[start - 1] == '*';
       --left)
    --start;
  return text.substr(start, end - start);
}

std::string replace_masks(std::string_view text,
                          const std::function<std::string(std::string_view)>& replace) {
  std::string replaced;
  for (std::string_view mask = first_mask(text); !mask.empty(); mask = first_mask(text)) {
    replaced.append(text.begin(), mask.begin()).append(replace(mask));
    text = {mask.end(), text.end()};
  }
  return replaced.append(text);
}

std::int64_t growth_of_masks(std::string_view text) {
  std::int64_t growth = 0;
  for (std::string_view mask = first_mask(text); !mask.empty(); mask = first_mask(text)) {
    if (const unsigned last = static_cast<unsigned char>(mask.back()); last >= first_size)
      growth += (std::int64_t{1} << (last - first_size)) + std::ssize(mask_note);
    text = {mask.end(), text.end()};
  }
  return growth;
}

}  // namespace reprise
