#include "client/recall/reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/secrets/mask.hpp"
#include "base/text/digest.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"
#include "config/host_profile.hpp"

namespace reprise {
namespace {

/// The start of the character that has byte `at`.
std::size_t character_at(std::string_view text, std::size_t at) {
  at = std::min(at, text.size());
  while (at > 0 && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U)
    --at;
  return at;
}

std::optional<Entry> entry_of(Event& event) {
  return std::visit(
      []<class What>(What& what) -> std::optional<Entry> {
        if constexpr (std::is_same_v<What, event::UserMessage>) {
          return Entry{.text = std::move(what.text), .fingerprint = std::move(what.fingerprint)};
        } else if constexpr (std::is_same_v<What, event::UserDecision>) {
          return Entry{.text = std::move(what.text), .begins_turn = false};
        } else if constexpr (std::is_same_v<What, event::ModelMessage> ||
                             std::is_same_v<What, event::PlanApproved>) {
          return Entry{Speaker::model, std::move(what.text)};
        } else if constexpr (std::is_same_v<What, event::ToolCall>) {
          return Entry{Speaker::tool_call, text_of_call(what.tool, what.arguments)};
        } else if constexpr (std::is_same_v<What, event::ToolResult>) {
          if (what.unseen != true) return Entry{Speaker::tool_result, std::move(what.text)};
        } else if constexpr (std::is_same_v<What, event::Attachment>) {
          return Entry{Speaker::tool_result, std::move(what.text)};
        } else if constexpr (std::is_same_v<What, event::Instructions>) {
          if (what.restored != true) return Entry{Speaker::tool_result, what.text.value_or("")};
        }
        return std::nullopt;
      },
      event.what);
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

void EntryReader::heed_withdrawals(Client& client, std::span<const SessionInfo> sessions) {
  for (const SessionInfo& session : sessions) {
    for (const UserWords& each : client.call<GetWords>({{session.host, session.id}}).words) {
      if (each.fidelity == Fidelity::rewritten && each.text.empty())
        withdrawn_.insert(each.fingerprint.value_or(""));
    }
  }
}

bool EntryReader::read(Client& client, const SessionInfo& session) {
  known_ = client.call<GetWords>({{session.host, session.id}});
  session_ = full_name(session);
  is_subagent_ = session.parent.has_value();
  row_ = turn_ = 0;
  for (const RecordFormat* format : all_formats()) {
    if (format->host == session.host && read_record(*format, session)) return true;
  }
  for (const Archive* archive : all_archives()) {
    if (archive->profile->name != session.host) continue;
    if (archive->skips_undone) known_.undone.clear();
    if (archive->read(session, disk(), *this)) return true;
  }
  for (const UserWords& each : known_.words) {
    next_row(each.text);
    add(Entry{.text = each.text, .at = each.at, .fingerprint = each.fingerprint});
  }
  return false;
}

bool EntryReader::read_record(const RecordFormat& format, const SessionInfo& session) {
  const std::string agent = session.parent ? session.id.substr(session.id.rfind('/') + 1) : "";
  const RecordFile record{disk(), transcript_of(session), locate(profile_of(session.host).folder),
                          session.id, agent};
  known_.undone.clear();
  undone_.clear();
  marks_.clear();
  knows_undone_ = false;
  begin_session();
  if (!format.read(record, *this)) return false;
  end_row();
  if (undone_.empty()) return true;
  knows_undone_ = true;
  row_ = turn_ = 0;
  repeat_session();
  format.read(record, *this);
  end_row();
  undone_.clear();
  return true;
}

bool EntryReader::next_row(std::string_view bytes) {
  end_row();
  is_row_rewritten_ = false;
  return wants(bytes, ++row_);
}

void EntryReader::end_row() {
  std::optional<Entry> entry = std::exchange(gathered_, std::nullopt);
  const auto has_row = [this](const auto& rows) { return row_ > rows.first && row_ < rows.second; };
  if (entry && std::ranges::none_of(undone_, has_row)) add(std::move(*entry));
}

void EntryReader::add(Event event) {
  if (event.as<event::Mark>() != nullptr && event.id && !knows_undone_)
    marks_.try_emplace(*event.id, gathered_ ? row_ : row_ - 1);
  if (const auto* rewound = event.as<event::Rewound>(); rewound != nullptr && !knows_undone_)
    follow_rewind(*rewound);
  std::optional<Entry> entry = entry_of(event);
  if (!entry || entry->text.empty()) return;
  entry->at = event.at;
  // A row has one place. The user's words stay apart from the rest, as they may be withdrawn.
  if (gathered_ && (gathered_->speaker == Speaker::user || entry->speaker == Speaker::user))
    end_row();
  if (gathered_) entry->text.insert(0, gathered_->text + '\n');
  gathered_ = std::move(entry);
}

void EntryReader::follow_rewind(const event::Rewound& rewound) {
  const auto row_of = [this](const std::string& mark) {
    const auto found = marks_.find(mark);
    return found != marks_.end() ? std::optional(found->second) : std::nullopt;
  };
  const std::optional<std::int64_t> after = rewound.to ? row_of(*rewound.to) : 0;
  if (after && (!rewound.if_before || after < row_of(*rewound.if_before)))
    undone_.emplace_back(*after, row_);
}

void EntryReader::add(Entry entry) {
  const auto was_undone = [&](UndoneTurns turns) { return entry.at && turns.has(*entry.at); };
  if (std::ranges::any_of(known_.undone, was_undone)) return;
  // What a message has brought in, such as a command's text, may have been changed with it.
  if (is_row_rewritten_ && entry.speaker == Speaker::tool_result) return;
  if (entry.speaker == Speaker::user) {
    if (entry.begins_turn) ++turn_;
    const std::string fingerprint =
        entry.fingerprint ? *entry.fingerprint : short_digest(entry.text);
    for (const UserWords& each : known_.words) {
      if (each.fidelity == Fidelity::as_recorded || each.fingerprint != fingerprint) continue;
      entry.text = each.text;
      is_row_rewritten_ = true;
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
