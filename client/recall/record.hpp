// A host's own record of a session, as recall reads it. Nothing of it is stored a second time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "client/transcript/files.hpp"
#include "config/host_profile.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

enum class Speaker : std::uint8_t { user, model, tool_call, tool_result };
BOOST_DESCRIBE_ENUM(Speaker, user, model, tool_call, tool_result)

/// One thing that the model was given, or wrote.
struct Entry {
  Speaker speaker = Speaker::user;
  std::string text;
  std::optional<Timestamp> at;
  std::optional<std::string> fingerprint;  ///< Of a prompt, as in UserWords.
  bool begins_turn = true;                 ///< If it is the user's.
};

/// Takes a record's rows in their order. Most need not be parsed, as it can tell by their bytes.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  Listener(Listener&&) = delete;
  Listener& operator=(Listener&&) = delete;
  virtual ~Listener() = default;

  /// Moves on to the next row, and says whether it needs what is in it. `bytes` may be JSON. A
  /// prompt is to be added in any case, since it begins a turn.
  virtual bool next_row(std::string_view bytes) = 0;
  virtual void add(Entry entry) = 0;
};

/// How to read one host's records.
struct Archive {
  const HostProfile* profile = nullptr;
  /// False if there is no record of the session.
  bool (*read)(const SessionInfo& session, const Files& files, Listener& listener) = nullptr;
  /// `read` leaves undone turns out by itself, for a host whose user can take them up again.
  bool skips_undone = false;
};

/// In the order of client/hosts/CMakeLists.txt.
std::span<const Archive* const> all_archives();

/// For a host that writes a row of JSON on each line.
struct RowFormat {
  /// By a row's bytes. It may err towards true.
  bool (*may_be_prompt)(std::string_view line) = nullptr;
  std::function<std::optional<Entry>(const json::value& row)> entry_in;
};

bool read_record(const Files& files, const fs::path& file, ByteRange range, const RowFormat& format,
                 Listener& listener);

/// The transcript that the session's bookmark names.
fs::path transcript_of(const SessionInfo& session);

/// A tool's name and the strings in its arguments, each on a line. Empty for recall itself, which
/// would always find its own query.
std::string text_of_call(std::string_view tool, const json::value& arguments);

}  // namespace reprise
