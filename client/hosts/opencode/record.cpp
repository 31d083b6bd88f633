// OpenCode's database, or what `opencode export` has printed.
// plugin/record.js and plugin/content.js make the same events of a running OpenCode's messages.
#include "client/hosts/opencode/record.hpp"

#include <algorithm>
#include <utility>

#include "base/os/environment.hpp"
#include "base/text/lines.hpp"
#include "client/hosts/opencode/host.hpp"
#include "client/hosts/opencode/reader.hpp"
#include "client/recall/host_database.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::opencode {
namespace {

using Query = HostDatabase::Query;

/// With no `session`, the latest that is not a subagent's.
bool read_database(const fs::path& file, const std::string& session, EventSink& sink) {
  const HostDatabase db(file);
  Query found(db,
              "SELECT id, directory FROM session WHERE id = ?1 OR ?1 = '' AND parent_id IS NULL"
              " ORDER BY time_updated DESC",
              session);
  if (!found.next()) return false;
  const std::string id = found.text(0);
  sink.add({event::SessionDescribed{found.text(1)}});

  MessageReader reader(sink);
  Query messages(db, "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id",
                 id);
  while (messages.next()) {
    Message message{messages.text(0), parse_row(messages.text(1))};
    Query parts(db, "SELECT id, data FROM part WHERE message_id = ? ORDER BY id", message.id);
    while (parts.next()) message.parts.push_back({parts.text(0), parts.text(1)});
    reader.read(message);
  }
  return true;
}

bool read_export(const RecordFile& record, EventSink& sink) {
  constexpr std::size_t largest = std::size_t{1} << 30U;
  const json::value session = parse_row(record.files.read(record.path, largest).value_or(""));
  if (!member(session, "messages").is_array()) return false;
  sink.add({event::SessionDescribed{optional_text(member(session, "info", "directory"))}});
  MessageReader reader(sink);
  for (const json::value& each : elements_of(member(session, "messages"))) {
    Message message{std::string(text_of(member(each, "info", "id"))), member(each, "info")};
    for (const json::value& part : elements_of(member(each, "parts")))
      message.parts.push_back({std::string(text_of(member(part, "id"))), serialize_json(part)});
    reader.read(message);
  }
  return true;
}

}  // namespace

bool is_database_or_export(std::string_view start) {
  std::string head(start.substr(0, start.find("ses_")));
  std::erase_if(head, [](char each) { return each == ' ' || each == '\n' || each == '\r'; });
  return start.starts_with("SQLite format 3") || head == R"({"info":{"id":")";
}

/// The plugin may name only the folder, where each release channel has a database of its own.
bool read_session(std::string_view host, const RecordFile& record, EventSink& sink) {
  const fs::path place = record.path.empty() ? data_home() / host : record.path;
  const std::vector<fs::path> databases =
      record.files.size(place) ? std::vector{place} : record.files.list(place, ".db");
  const auto has_session = [&](const fs::path& file) {
    return read_database(file, record.session, sink);
  };
  return std::ranges::any_of(databases, has_session) ||
         (record.session.empty() && read_export(record, sink));
}

FoundRecords find_sessions(std::string_view host, const Files& files) {
  FoundRecords found;
  const std::string no_id;
  for (const fs::path& file : files.list(data_home() / host, ".db")) {
    const HostDatabase db(file);
    Query rows(db, "SELECT id, directory, parent_id, time_updated FROM session WHERE id <> ?",
               no_id);
    while (rows.next()) {
      found.push_back({rows.text(0), file, rows.text(1), rows.text(2), parse_count(rows.text(3))});
      if (found.back().parent == no_id) found.back().parent.reset();
    }
  }
  return found;
}

constexpr RecordFormat format = format_of<profile>("opencode");

}  // namespace reprise::hosts::opencode
