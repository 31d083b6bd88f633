#include "daemon/session/host_restores.hpp"

#include <algorithm>
#include <ranges>

#include "base/secrets/mask.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"

namespace reprise {
namespace {

/// The host's copy also has a line that names the folder, and either its arguments or a note on the
/// cut. These are all of that but the folder's path, with a margin.
constexpr std::int64_t framing_characters = 300;
constexpr std::int64_t last_line_end = 1;
constexpr std::size_t longest_line_doubled = 1000;

/// Set if the body is the host's own text, with its placeholders filled in.
std::optional<std::int64_t> known_lead(const SkillCopy& skill) {
  return skill.observed ? skill.observed->host_lead : std::nullopt;
}

std::int64_t framing_of(const SkillCopy& skill) {
  if (const std::optional<std::int64_t> lead = known_lead(skill)) return *lead + last_line_end;
  return framing_characters + utf16_length(skill.folder);
}

/// The host reads the file as it is, and so counts two characters for a CRLF. Its copy has no
/// masks.
std::int64_t host_length(const SkillCopy& skill, std::string_view part) {
  return utf16_length(part) + growth_of_masks(part) +
         (skill.crlf ? std::ranges::count(part, '\n') : 0);
}

/// The host fills in placeholders before it cuts. Only the folder's length is known here.
std::int64_t growth_at(const SkillCopy& skill, std::size_t at, const HostProfile& profile) {
  if (known_lead(skill)) return 0;
  const std::string_view body = skill.body;
  for (const Placeholder& each : profile.restores.value_or(Restores()).placeholders) {
    if (!body.substr(at).starts_with(each.start)) continue;
    if (each.begins_word && (at == 0 || !trim(body.substr(at - 1, 1)).empty())) continue;
    return each.characters.value_or(utf16_length(skill.folder));
  }
  return 0;
}

}  // namespace

std::size_t surely_within(const SkillCopy& skill, std::int64_t characters,
                          const HostProfile& profile) {
  std::int64_t room = characters - framing_of(skill);
  if (known_lead(skill) && host_length(skill, skill.body) > room)
    room += last_line_end - profile.restores.value_or(Restores()).cut_note;
  std::size_t size = 0;
  for_each_code_point(skill.body, [&](CodePoint, std::string_view bytes) {
    room -= host_length(skill, bytes) + growth_at(skill, size, profile);
    if (room >= 0) size += bytes.size();
  });
  if (size == 0 || size == skill.body.size()) return size;
  if (skill.body[size] == '\n') return size + 1;
  const std::size_t line_start = skill.body.rfind('\n', size - 1) + 1;
  return size - line_start <= longest_line_doubled ? line_start : size;
}

std::size_t found_in_host(const SkillCopy& skill, const SkillInContext& expected,
                          const ContextItem& item, const HostProfile& profile) {
  const std::string& body = skill.body;
  if (!item.cut_at) return body.size();
  const std::string words = with_line_feeds(item.cut_after.value_or(""));
  if (!words.empty()) {
    // Where the words recur, a place past what was expected is the likeliest.
    const std::size_t from = expected.from_host - std::min(expected.from_host, words.size());
    if (body.find(words, from) != std::string::npos) return expected.from_host;
    if (const std::size_t at = body.find(words); at != std::string::npos)
      return body.rfind('\n', at) + 1;
  }
  return surely_within(skill, *item.cut_at, profile);
}

std::vector<Omission> foresee_host_restores(SessionState& state, const HostProfile& profile) {
  std::vector<Omission> omitted;
  if (!profile.restores) return omitted;
  const std::int64_t each = profile.restores->each;
  std::int64_t room = profile.restores->in_all;
  for (LoadedSkill& skill : std::views::reverse(state.work.skills)) {
    if (skill.host_copy == HostCopy::none || skill.copy.body.empty()) continue;
    // A little over the likely length: to be wrong that way doubles a skill, but loses none.
    const std::int64_t margin = known_lead(skill.copy) ? 0 : 200;
    const std::int64_t length =
        std::min(each, host_length(skill.copy, skill.copy.body) + framing_of(skill.copy) - margin);
    skill.host_copy = length <= room ? HostCopy::restored : HostCopy::in_memory;
    if (length > room) continue;
    room -= length;
    if (skill.unloaded) continue;
    SkillInContext& held = state.context.skills[skill.copy.path];
    if (held.state != SkillState::due) continue;
    held.from_host = surely_within(skill.copy, each, profile);
    if (held.from_host < skill.copy.body.size()) continue;
    held.state = SkillState::loaded;
    omitted.push_back({.name = skill.copy.name,
                       .reason = Reason::host_keeps,
                       .detail = "the host restores it by itself"});
  }
  return omitted;
}

}  // namespace reprise
