// What the two ways of reading a record share: counting its rows and turns, and showing only what
// the conversation really held.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
  std::optional<std::string> request;  ///< These two are as in Excerpt.
  bool in_subagent = false;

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
  bool read(const PastSession& session);

  bool next_row(std::string_view bytes) final;
  void add(Event event) final;

 private:
  virtual void begin_session() = 0;
  /// The session is read a second time, now that its undone rows are known.
  virtual void repeat_session() = 0;
  virtual bool wants(std::string_view bytes, std::int64_t row) = 0;
  /// Of a record whose texts are in these files.
  virtual bool may_want(std::span<const fs::path> /*files*/) { return true; }
  virtual void take(PlacedEntry entry) = 0;

  [[nodiscard]] std::vector<UserWords> words_of(const SessionInfo& session) const;
  bool read_record(const RecordFormat& format, const SessionInfo& session);
  void end_row();
  void place(Entry entry);
  void follow_mark(const std::string& id);
  void follow_rewind(const event::Rewound& rewound);

  std::optional<Entry> gathered_;                              ///< Of the current row's events.
  std::vector<std::pair<std::uint64_t, std::int64_t>> marks_;  ///< Their digests and their rows.
  std::vector<std::pair<std::int64_t, std::int64_t>> undone_;  ///< The rows between each two.
  std::set<std::string, std::less<>> withheld_;  ///< The marks of rows that a plugin has redacted.
  std::optional<std::string> withheld_until_;    ///< So may all rows before this mark be.
  std::int64_t last_mark_row_ = 0;
  bool knows_undone_ = false;
  bool is_row_rewritten_ = false;  ///< The model did not get its message as it is recorded.
  Client* client_ = nullptr;
  std::vector<UserWords> changed_;  ///< The messages that Reprise keeps otherwise than recorded.
  std::map<std::string, std::vector<UserWords>> changed_by_session_;
  std::map<std::string, Timestamp> gaps_;  ///< Their ends, by session.
  Timestamp gap_end_ = 0;
  std::optional<std::string> request_;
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
