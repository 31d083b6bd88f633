// What the two ways of reading a record share: counting its rows and turns, and showing only what
// the conversation really held.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "client/recall/recall.hpp"
#include "client/transcript/reader.hpp"

namespace reprise {

/// The first line of all that recall prints, by which it knows its own output in a record.
inline constexpr std::string_view recall_heading = "Recalled by Reprise.";

/// An entry, and where it stands.
struct PlacedEntry {
  Entry entry;
  std::string session;
  std::int64_t row = 0;
  std::int64_t turn = 0;
  bool is_askers = false;

  /// About `size` bytes from `from` on, with "..." where it is cut. Masked, unless `is_askers`.
  [[nodiscard]] std::string part(std::size_t from, std::size_t size) const;

  /// With `text`, which begins at byte `offset` of the entry's.
  [[nodiscard]] Excerpt excerpt(std::string text, std::size_t offset) const;
};

class EntryReader : public EventSink {
 public:
  /// A message that has been withdrawn from one of the sessions is left out of them all.
  void prepare(Client& client, const RecallScope& scope);

  /// False if its host has no record, and only the messages that Reprise keeps could be read.
  bool read(Client& client, const SessionInfo& session);

  bool next_row(std::string_view bytes) final;
  void add(Event event) final;

 private:
  virtual void begin_session() = 0;
  /// The session is read a second time, now that its undone rows are known.
  virtual void repeat_session() = 0;
  virtual bool wants(std::string_view bytes, std::int64_t row) = 0;
  virtual void take(PlacedEntry entry) = 0;

  bool read_record(const RecordFormat& format, const SessionInfo& session);
  void end_row();
  void place(Entry entry);
  void follow_mark(const std::string& id);
  void follow_rewind(const event::Rewound& rewound);

  std::optional<Entry> gathered_;                              ///< Of the current row's events.
  std::unordered_map<std::string, std::int64_t> marks_;        ///< Their rows.
  std::vector<std::pair<std::int64_t, std::int64_t>> undone_;  ///< The rows between each two.
  std::set<std::string, std::less<>> withheld_;  ///< The marks of rows that a plugin has redacted.
  std::optional<std::string> withheld_until_;    ///< So may all rows before this mark be.
  std::int64_t last_mark_row_ = 0;
  bool knows_undone_ = false;
  bool is_row_rewritten_ = false;    ///< The model did not get its message as it is recorded.
  std::vector<UserWords> words_;     ///< As Reprise keeps them.
  std::set<std::string> withdrawn_;  ///< Fingerprints.
  bool is_subagent_ = false;
  std::string asker_;
  std::string session_;
  std::int64_t row_ = 0;
  std::int64_t turn_ = 0;
};

/// Stands for a session in a place, which is "TAG:ROW" or "TAG:ROW+OFFSET".
std::string tag_of(std::string_view session);

/// Notes whether the excerpts have masks, and leaves only their stars.
Recollection with_plain_masks(Recollection found);

}  // namespace reprise
