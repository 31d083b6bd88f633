#include "client/hosts/codex/host.hpp"
#include "client/hosts/codex/reader.hpp"
#include "client/hosts/codex/rollouts.hpp"
#include "client/recall/host_database.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

bool recognizes(std::string_view start) {
  const std::string_view first = start.substr(0, start.find('\n'));
  return first.find("\"session_meta\"") != std::string_view::npos &&
         first.find("\"payload\"") != std::string_view::npos;
}

bool read(const RecordFile& record, EventSink& sink) {
  RolloutReader reader(record);
  bool exists = false;
  for (const Rollout& each : history_of(record.files, find_moved(record.files, record.path))) {
    reader.record.path = each.file;
    // What the next rollout leaves behind is not read, so there is no rewind to report.
    reader.state.thread.reset();
    exists = read_events(reader, sink, {0, each.end});
  }
  return exists;
}

FoundRecords find(const Files& files, const fs::path& host_folder) {
  FoundRecords found;
  for (const fs::path& file : all_rollouts(files, host_folder)) {
    const json::value meta = member(first_row_with(files, file, "payload"), "payload");
    FoundRecord record{std::string(text_of(member(meta, "id"))), file,
                       std::string(text_of(member(meta, "cwd")))};
    if (const json::value& starter = member(meta, "source", "subagent"); !starter.is_null()) {
      record.parent = optional_text(member(starter, "thread_spawn", "parent_thread_id"));
      if (const auto root = optional_text(member(meta, "session_id")); root && root != record.id)
        record.parent = root;
      if (!record.parent) continue;
      record.id.insert(0, *record.parent + '/');
    }
    found.push_back(std::move(record));
  }
  return found;
}

std::vector<fs::path> text_files(const RecordFile& record) {
  std::vector<fs::path> files;
  for (const Rollout& each : history_of(record.files, find_moved(record.files, record.path)))
    files.push_back(each.file);
  return files;
}

/// No row tells that a goal was cleared. Only the database of goals does.
Events unrecorded(const RecordFile& record) {
  fs::path latest;
  for (const fs::path& file : record.files.list(record.host_folder, ".sqlite")) {
    if (file.filename().string().starts_with("goals_")) latest = file;
  }
  const HostDatabase goals(latest);
  HostDatabase::Query open(
      goals, "SELECT count(*) FROM thread_goals WHERE thread_id = ? AND status <> 'complete'",
      record.session);
  return open.next() && open.text(0) == "0" ? Events{{event::GoalChanged()}} : Events();
}

}  // namespace

constexpr RecordFormat format{"codex",    recognizes, read,         find,
                              text_files, unrecorded, "compacted\""};

}  // namespace reprise::hosts::codex
