// How a host's record becomes events. Hooks, recall and audit all read it this way.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/transcript/files.hpp"
#include "proto/events.hpp"

namespace reprise {

/// One session's record.
struct RecordFile {
  const Files& files;
  fs::path path;
  fs::path host_folder;  ///< Of the host's settings.
  std::string session;   ///< Its id. Empty if it is not known.
  std::string agent;     ///< The subagent's id, if it is one's.
};

/// For a host that writes one row of JSON on each line. It only translates: it gets no daemon,
/// clock or settings, and has no rule about what a command, a file or a result means.
class Reader {
 public:
  explicit Reader(RecordFile source) : record(std::move(source)) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  Reader(Reader&&) = delete;
  Reader& operator=(Reader&&) = delete;
  virtual ~Reader() = default;

  /// Adds the events of the row at byte `start`. Those without a time get its `timestamp`.
  virtual void read(const json::value& row, std::int64_t start, Events& out) = 0;

  /// For a row whose texts are not wanted. It adds any Mark that it can tell by the bytes, or
  /// returns false if the row must be read all the same, as a prompt or a rewind must.
  virtual bool skim(std::string_view /*line*/, std::int64_t /*start*/, Events& /*out*/) {
    return false;
  }

  /// What it must remember from one hook to the next. It is stored, so it holds no text.
  [[nodiscard]] virtual json::value save() const = 0;
  virtual void restore(const json::value& saved) = 0;

  RecordFile record;
};

/// `State` is a described struct.
template <class State>
class ReaderWith : public Reader {
 public:
  using Reader::Reader;
  [[nodiscard]] json::value save() const final { return encode(state); }
  void restore(const json::value& saved) final { state = decode<State>(saved); }

  State state;
};

/// Reads one line. One that is too large or makes no sense is reported as skipped.
void read_line(Reader& reader, std::string_view line, std::int64_t start, Events& out);

/// Takes a whole record's events in their order.
class EventSink {
 public:
  EventSink() = default;
  EventSink(const EventSink&) = delete;
  EventSink& operator=(const EventSink&) = delete;
  EventSink(EventSink&&) = delete;
  EventSink& operator=(EventSink&&) = delete;
  virtual ~EventSink() = default;

  /// Moves on to the next row, and says whether it wants that row's texts. `bytes` may be JSON.
  /// Prompts, marks and rewinds are to be added in any case.
  virtual bool next_row(std::string_view bytes) = 0;
  virtual void add(Event event) = 0;
};

/// Reads `range` of the reader's file. False if there is no such file.
bool read_events(Reader& reader, EventSink& sink, ByteRange range = {});

/// A session that a host has on the disk.
struct FoundRecord {
  std::string id;  ///< As its hooks would report it.
  fs::path path;
  std::string directory;
  std::optional<std::string> parent;
  std::optional<Timestamp> updated;  ///< Unset: the file tells.
};
using FoundRecords = std::vector<FoundRecord>;

/// How to find one host's records, and read them from their start.
struct RecordFormat {
  std::string_view host;
  /// Whether a file that begins with these lines is this host's. The last may be cut short.
  bool (*recognizes)(std::string_view start) = nullptr;
  /// False if there is no record of the session.
  bool (*read)(const RecordFile& record, EventSink& sink) = nullptr;
  /// Null for a host that has no folder for them. A session may have several, and the latest
  /// counts.
  FoundRecords (*find)(const Files& files, const fs::path& host_folder) = nullptr;
  /// The files that have all of a record's texts in their lines. None if there are no such files.
  std::vector<fs::path> (*text_files)(const RecordFile& record) = [](const RecordFile& record) {
    return std::vector{record.path};
  };
  /// What has happened that the host keeps beside the record, and not in it.
  Events (*unrecorded)(const RecordFile& record) = [](const RecordFile&) { return Events(); };
  /// What a line of each record with a compaction has. Empty if there is no such text.
  std::string_view compaction_sign;
};

inline std::vector<fs::path> no_text_files(const RecordFile& /*record*/) {
  return {};
}

/// In the order of client/hosts/CMakeLists.txt.
std::span<const RecordFormat* const> all_formats();

}  // namespace reprise
