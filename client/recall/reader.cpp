#include "client/recall/reader.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "base/secrets/mask.hpp"
#include "base/text/digest.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "config/host_profile.hpp"
#include "proto/redaction.hpp"

namespace reprise {

Excerpt PlacedEntry::excerpt(std::string text, std::size_t offset) const {
  return {.session = session,
          .turn = turn,
          .time = entry.at,
          .speaker = entry.speaker,
          .text = std::move(text),
          .place = fmt::format("{}:{}{}", tag_of(session), row,
                               offset > 0 ? fmt::format("+{}", offset) : ""),
          .request = request,
          .in_subagent = in_subagent};
}

void EntryReader::prepare(Client& client, const RecallScope& scope) {
  client_ = &client;
  asker_ = scope.asker;
  ListGaps::Params followed;
  for (const PastSession& session : scope.sessions) {
    if (!session.is_followed) continue;
    // A model may look at all that its own session saw.
    if (full_name(session) != asker_) followed.sessions.push_back({session.host, session.id});
    for (UserWords& each : words_of(session)) {
      if (each.fidelity == Fidelity::rewritten && each.text.empty())
        withdrawn_.insert(each.fingerprint.value_or(""));
      if (each.fidelity != Fidelity::as_recorded)
        changed_by_session_[full_name(session)].push_back(std::move(each));
    }
  }
  for (const RecordGap& gap : client.call<ListGaps>(followed).gaps)
    gaps_[gap.host + ':' + gap.id] = gap.until.value_or(std::numeric_limits<Timestamp>::max());
}

std::vector<UserWords> EntryReader::words_of(const SessionInfo& session) const {
  return client_->call<GetWords>({{session.host, session.id}, full_name(session) == asker_}).words;
}

bool EntryReader::read(const PastSession& session) {
  session_ = full_name(session);
  changed_ = changed_by_session_[session_];
  gap_end_ = gaps_[session_];
  is_subagent_ = session.parent.has_value();
  request_ = session.title;
  row_ = turn_ = 0;
  const RecordFormat* format = record_format_of(session);
  if (format != nullptr && read_record(*format, session)) return true;
  gap_end_ = 0;  // Nothing in it was stored.
  for (const UserWords& each : session.is_followed ? words_of(session) : std::vector<UserWords>()) {
    next_row(each.text);
    place(Entry{.text = each.text, .at = each.at, .fingerprint = each.fingerprint});
  }
  return false;
}

bool EntryReader::read_record(const RecordFormat& format, const SessionInfo& session) {
  const RecordFile record = record_of(session);
  const std::vector<fs::path> files = format.text_files(record);
  if (changed_.empty() && !files.empty() && !may_want(files)) return true;
  undone_.clear();
  marks_.clear();
  knows_undone_ = false;
  last_mark_row_ = 0;
  const json::value cursor = session.bookmark.value_or(json::object());
  withheld_.clear();
  for (const json::value& id : elements_of(member(cursor, "withheld")))
    withheld_.emplace(text_of(id));
  withheld_until_ = optional_text(member(cursor, "withheld_until"));
  begin_session();
  if (!format.read(record, *this)) return false;
  end_row();
  if (undone_.empty()) return true;
  knows_undone_ = true;
  row_ = turn_ = 0;
  request_ = session.title;
  repeat_session();
  format.read(record, *this);
  end_row();
  undone_.clear();
  return true;
}

bool EntryReader::next_row(std::string_view bytes) {
  end_row();
  is_row_rewritten_ = false;
  // A row that is not read has no mark.
  return wants(bytes, ++row_) || (withheld_until_ && !knows_undone_);
}

void EntryReader::end_row() {
  std::optional<Entry> entry = std::exchange(gathered_, std::nullopt);
  const auto has_row = [this](const auto& rows) { return row_ > rows.first && row_ < rows.second; };
  if (entry && std::ranges::none_of(undone_, has_row)) place(std::move(*entry));
}

void EntryReader::add(Event event) {
  if (event.as<event::Mark>() != nullptr && event.id && !knows_undone_) follow_mark(*event.id);
  if (const auto* rewound = event.as<event::Rewound>(); rewound != nullptr && !knows_undone_)
    follow_rewind(*rewound);
  std::optional<Entry> entry = entry_of(std::move(event));
  if (!entry) return;
  // A row has one place. The user's words stay apart from the rest, as they may be withdrawn.
  if (gathered_ && (gathered_->speaker == Speaker::user || entry->speaker == Speaker::user))
    end_row();
  if (gathered_) entry->text.insert(0, gathered_->text + '\n');
  gathered_ = std::move(entry);
}

void EntryReader::follow_mark(const std::string& id) {
  marks_.emplace_back(digest(id), gathered_ ? row_ : row_ - 1);
  const std::int64_t before = std::exchange(last_mark_row_, row_);
  if (withheld_.contains(id)) undone_.emplace_back(before, row_ + 1);
  if (id == withheld_until_) undone_.emplace_back(0, row_ + 1);
}

void EntryReader::follow_rewind(const event::Rewound& rewound) {
  const auto row_of = [this](const std::string& mark) {
    const auto found =
        std::ranges::find(marks_, digest(mark), [](const auto& it) { return it.first; });
    return found != marks_.end() ? std::optional(found->second) : std::nullopt;
  };
  const std::optional<std::int64_t> after = rewound.to ? row_of(*rewound.to) : 0;
  if (after && (!rewound.if_before || after < row_of(*rewound.if_before)))
    undone_.emplace_back(*after, row_);
}

void EntryReader::place(Entry entry) {
  // What a message has brought in, such as a command's text, may have been changed with it.
  if (is_row_rewritten_ && entry.speaker == Speaker::tool_result) return;
  if (entry.speaker == Speaker::user) {
    if (entry.begins_turn) ++turn_;
    const std::string fingerprint =
        entry.fingerprint ? *entry.fingerprint : short_digest(entry.text);
    for (const UserWords& each : changed_) {
      if (each.fingerprint != fingerprint) continue;
      entry.text = each.text;
      is_row_rewritten_ = true;
    }
    if (withdrawn_.contains(fingerprint)) return;
    if (is_subagent_) entry.speaker = Speaker::model;  // Its prompts are its parent's.
  }
  if (entry.at && entry.at <= gap_end_) return;
  if (entry.speaker == Speaker::user && entry.begins_turn && !request_)
    request_ = request_title(entry.text);
  constexpr std::size_t hosts_framing = 400;
  const std::string_view start = std::string_view(entry.text).substr(0, hosts_framing);
  if (entry.speaker == Speaker::tool_result && start.find(recall_heading) != std::string_view::npos)
    return;
  if (entry.text.empty()) return;
  take({std::move(entry), session_, row_, std::max<std::int64_t>(turn_, 1), session_ == asker_,
        request_, is_subagent_});
}

std::string tag_of(std::string_view session) {
  constexpr std::size_t letters = 6;
  return short_digest(session).substr(0, letters);
}

Recollection with_plain_masks(Recollection found) {
  for (Excerpt& each : found.excerpts) {
    // A message that Reprise has stored comes with the stars alone.
    const bool is_stored = std::ranges::count(found.without_record, each.session) > 0;
    found.has_masks = found.has_masks || !first_mask(each.text).empty() ||
                      (is_stored && each.text.find(mask_stars) != std::string::npos);
    each.text = replace_masks(each.text, [](std::string_view) { return std::string(mask_stars); });
  }
  return found;
}

std::string PlacedEntry::part(std::size_t from, std::size_t size) const {
  const std::string_view text = entry.text;
  // The sign of a credential may stand well before it, as a private key's does.
  constexpr std::size_t margin = 8000;
  const std::size_t start = boundary_before(text, from);
  const std::size_t end = boundary_before(text, start + size);
  const std::size_t outer = start - std::min(start, margin);
  const std::string shown =
      is_askers ? std::string(text.substr(start, end - start))
                : mask_part(text.substr(outer, end + margin - outer), start - outer, end - start);
  return fmt::format("{}{}{}", start > 0 ? "..." : "", trim(without_controls(shown)),
                     end < text.size() ? "..." : "");
}

}  // namespace reprise
