// OpenCode's database, for recall. It is opened for reading only.
#include <algorithm>
#include <memory>

#include <sqlite3.h>

#include "base/os/environment.hpp"
#include "client/hosts/opencode/host.hpp"
#include "client/recall/record.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::opencode {
namespace {

constexpr const char* parts_in_order =
    "SELECT part.data, message.data ->> 'role' = 'user', message.time_created,"
    " message.data ->> 'summary' IS 1 FROM message JOIN part ON message_id = message.id"
    " WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id";

struct Part {
  std::string_view data;
  bool by_user = false;
  Timestamp time = 0;  ///< Of its message.
};

void read_part(const Part& stored, Listener& listener) {
  const bool is_wanted = listener.next_row(stored.data) || stored.by_user;
  const json::value part = is_wanted ? parse_row(stored.data) : json::value();
  const json::value& state = member(part, "state");
  const bool is_text = member(part, "type") == "text" && member(part, "ignored") != true;
  std::string text(text_of(member(part, "text")));
  if (member(part, "type") == "tool") {
    listener.add({Speaker::tool_call,
                  text_of_call(text_of(member(part, "tool")), member(state, "input")),
                  stored.time});
  } else if (is_text && !stored.by_user) {
    listener.add({Speaker::model, std::move(text), stored.time});
  } else if (is_text && member(part, "synthetic") != true) {
    listener.add({Speaker::user, std::move(text), stored.time, std::to_string(stored.time)});
  }
  // A tool's part has its result too.
  listener.next_row(stored.data);
  listener.add(
      {Speaker::tool_result,
       std::string(text_of(member(state, "output"))).append(text_of(member(state, "error"))),
       stored.time});
}

bool read_database(const fs::path& file, const std::string& session, Listener& listener) {
  sqlite3* opened = nullptr;
  sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> db(opened, sqlite3_close);
  constexpr int patience_ms = 1000;
  sqlite3_busy_timeout(db.get(), patience_ms);
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(db.get(), parts_in_order, -1, &prepared, nullptr) != SQLITE_OK)
    return false;
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> rows(prepared, sqlite3_finalize);
  sqlite3_bind_text(prepared, 1, session.c_str(), -1, nullptr);
  bool has_any = false;
  for (; sqlite3_step(prepared) == SQLITE_ROW; has_any = true) {
    if (sqlite3_column_int(prepared, 3) != 0) continue;  // A summary.
    const auto* data = static_cast<const char*>(sqlite3_column_blob(prepared, 0));
    read_part({{data, static_cast<std::size_t>(sqlite3_column_bytes(prepared, 0))},
               sqlite3_column_int(prepared, 1) != 0,
               sqlite3_column_int64(prepared, 2)},
              listener);
  }
  return has_any;
}

/// The plugin's bookmark names the folder. Each release channel has a database of its own there.
bool read(const SessionInfo& session, const Files& files, Listener& listener) {
  const json::value bookmark = session.bookmark.value_or(json::object());
  fs::path folder = text_of(member(bookmark, "data"));
  if (folder.empty()) folder = data_home() / "opencode";
  std::vector<fs::path> databases = files.list(folder, ".db");
  if (const auto named = optional_text(member(bookmark, "database"))) databases = {folder / *named};
  return std::ranges::any_of(
      databases, [&](const fs::path& file) { return read_database(file, session.id, listener); });
}

}  // namespace

constexpr Archive archive{&profile, read};

}  // namespace reprise::hosts::opencode
