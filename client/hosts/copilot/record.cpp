#include "client/hosts/copilot/host.hpp"
#include "client/hosts/copilot/reader.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

bool recognizes(std::string_view start) {
  return type_of_line(start) == "session.start";
}

bool read(const RecordFile& record, EventSink& sink) {
  TranscriptReader reader(record);
  return read_events(reader, sink);
}

FoundRecords find(const Files& files, const fs::path& host_folder) {
  FoundRecords found;
  for (const fs::path& file :
       files_at_depth(files, host_folder / "session-state", 1, "events.jsonl")) {
    const json::value row = first_row_with(files, file, "data");
    found.push_back({file.parent_path().filename(), file,
                     std::string(text_of(member(row, "data", "context", "cwd")))});
  }
  return found;
}

}  // namespace

constexpr RecordFormat format{.host = "copilot",
                              .recognizes = recognizes,
                              .read = read,
                              .find = find,
                              .compaction_sign = "session.compaction_"};

}  // namespace reprise::hosts::copilot
