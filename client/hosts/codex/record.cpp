#include "client/hosts/codex/host.hpp"
#include "client/hosts/codex/reader.hpp"
#include "client/hosts/codex/rollouts.hpp"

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

}  // namespace

constexpr RecordFormat format{"codex", recognizes, read};

}  // namespace reprise::hosts::codex
