#include "client/recall/reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/secrets/mask.hpp"
#include "base/text/digest.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"

namespace reprise {
namespace {

/// The start of the character that has byte `at`.
std::size_t character_at(std::string_view text, std::size_t at) {
  at = std::min(at, text.size());
  while (at > 0 && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U)
    --at;
  return at;
}

}  // namespace

Excerpt PlacedEntry::excerpt(std::string text, std::size_t offset) const {
  return {.session = session,
          .turn = turn,
          .time = entry.at,
          .speaker = entry.speaker,
          .text = std::move(text),
          .place = fmt::format("{}:{}{}", tag_of(session), row,
                               offset > 0 ? fmt::format("+{}", offset) : "")};
}

void Reader::heed_withdrawals(Client& client, std::span<const SessionInfo> sessions) {
  for (const SessionInfo& session : sessions) {
    for (const UserWords& each : client.call<GetWords>({{session.host, session.id}}).words) {
      if (each.fidelity == Fidelity::rewritten && each.text.empty())
        withdrawn_.insert(each.fingerprint.value_or(""));
    }
  }
}

bool Reader::read(Client& client, const SessionInfo& session) {
  known_ = client.call<GetWords>({{session.host, session.id}});
  session_ = full_name(session);
  is_subagent_ = session.parent.has_value();
  row_ = turn_ = 0;
  for (const Archive* archive : all_archives()) {
    if (archive->profile->name != session.host) continue;
    if (archive->skips_undone) known_.undone.clear();
    if (archive->read(session, disk(), *this)) return true;
  }
  for (const UserWords& each : known_.words) {
    next_row(each.text);
    add({.text = each.text, .at = each.at, .fingerprint = each.fingerprint});
  }
  return false;
}

void Reader::add(Entry entry) {
  const auto was_undone = [&](UndoneTurns turns) { return entry.at && turns.has(*entry.at); };
  if (std::ranges::any_of(known_.undone, was_undone)) return;
  if (entry.speaker == Speaker::user) {
    ++turn_;
    const std::string fingerprint =
        entry.fingerprint ? *entry.fingerprint : short_digest(entry.text);
    for (const UserWords& each : known_.words) {
      if (each.fidelity != Fidelity::as_recorded && each.fingerprint == fingerprint)
        entry.text = each.text;
    }
    if (withdrawn_.contains(fingerprint)) return;
    if (is_subagent_) entry.speaker = Speaker::model;  // Its prompts are its parent's.
  }
  constexpr std::size_t hosts_framing = 400;
  const std::string_view start = std::string_view(entry.text).substr(0, hosts_framing);
  if (entry.speaker == Speaker::tool_result && start.find(recall_heading) != std::string_view::npos)
    return;
  if (!entry.text.empty())
    take({std::move(entry), session_, row_, std::max<std::int64_t>(turn_, 1)});
}

std::string tag_of(std::string_view session) {
  constexpr std::size_t letters = 6;
  return short_digest(session).substr(0, letters);
}

std::string full_name(const SessionInfo& session) {
  return session.host + ":" + session.id;
}

std::string masked_part(std::string_view text, std::size_t from, std::size_t size) {
  // The sign of a credential may stand well before it, as a private key's does.
  constexpr std::size_t margin = 8000;
  const std::size_t start = character_at(text, from);
  const std::size_t end = character_at(text, start + size);
  const std::size_t outer = start - std::min(start, margin);
  const std::string part =
      mask_part(text.substr(outer, end + margin - outer), start - outer, end - start);
  return fmt::format("{}{}{}", start > 0 ? "..." : "", trim(without_controls(part)),
                     end < text.size() ? "..." : "");
}

}  // namespace reprise
