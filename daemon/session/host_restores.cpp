#include "daemon/session/host_restores.hpp"

#include <algorithm>
#include <ranges>

#include "proto/utf8.hpp"

namespace reprise {
namespace {

/// The host's copy also has a line that names the folder, and either its arguments or a note on the
/// cut. These are all of that but the folder's path, with a margin.
constexpr std::int64_t framing_characters = 300;
constexpr std::size_t longest_line_doubled = 1000;

std::int64_t framing_of(const SkillCopy& skill) {
  return framing_characters + utf16_length(skill.folder);
}

/// The host reads the file as it is, and so counts two characters for a CRLF.
std::int64_t host_length(const SkillCopy& skill, std::string_view part) {
  return utf16_length(part) + (skill.crlf ? std::ranges::count(part, '\n') : 0);
}

/// The host fills in placeholders before it cuts. Only the folder's length is known here.
std::int64_t growth_at(const SkillCopy& skill, std::size_t at) {
  constexpr std::int64_t likely_arguments = 500;
  constexpr std::int64_t likely_output = 2000;
  const std::string_view rest = std::string_view(skill.body).substr(at);
  if (rest.starts_with("${CLAUDE_")) return utf16_length(skill.folder);
  if (rest.starts_with("$ARGUMENTS")) return likely_arguments;
  return rest.starts_with("!`") && at > 0 && trim(skill.body.substr(at - 1, 1)).empty()
             ? likely_output
             : 0;
}

}  // namespace

std::size_t surely_within(const SkillCopy& skill, std::int64_t characters) {
  std::int64_t room = characters - framing_of(skill);
  std::size_t size = 0;
  for_each_code_point(skill.body, [&](CodePoint, std::string_view bytes) {
    room -= host_length(skill, bytes) + growth_at(skill, size);
    if (room >= 0) size += bytes.size();
  });
  if (size == 0 || size == skill.body.size()) return size;
  const std::size_t line_start = skill.body.rfind('\n', size - 1) + 1;
  return size - line_start <= longest_line_doubled ? line_start : size;
}

std::size_t found_in_host(const RememberedSkill& skill, const ContextItem& item) {
  const std::string& body = skill.copy.body;
  if (!item.cut_at) return body.size();
  const std::string words = with_line_feeds(item.cut_after.value_or(""));
  if (!words.empty()) {
    // Where the words recur, a place past what was expected is the likeliest.
    if (body.find(words, skill.from_host - std::min(skill.from_host, words.size())) !=
        std::string::npos)
      return skill.from_host;
    if (const std::size_t at = body.find(words); at != std::string::npos)
      return body.rfind('\n', at) + 1;
  }
  return surely_within(skill.copy, *item.cut_at);
}

std::vector<Omission> foresee_host_restores(Memory& memory, const HostProfile& profile) {
  std::vector<Omission> omitted;
  if (!profile.restores) return omitted;
  const auto [each, in_all] = *profile.restores;
  std::int64_t room = in_all;
  for (RememberedSkill& skill : std::views::reverse(memory.skills)) {
    if (skill.host_copy == HostCopy::none) continue;
    // A little over the likely length: to be wrong that way doubles a skill, but loses none.
    const std::int64_t length =
        std::min(each, host_length(skill.copy, skill.copy.body) + framing_of(skill.copy) - 200);
    skill.host_copy = length <= room ? HostCopy::restored : HostCopy::in_memory;
    if (length > room) continue;
    room -= length;
    if (skill.state != SkillState::due) continue;
    skill.from_host = surely_within(skill.copy, each);
    if (skill.from_host < skill.copy.body.size()) continue;
    skill.state = SkillState::loaded;
    omitted.push_back({.name = skill.copy.name,
                       .reason = Reason::host_keeps,
                       .detail = "the host restores it by itself"});
  }
  return omitted;
}

}  // namespace reprise
