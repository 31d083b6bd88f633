#include "client/hosts/claude-code/host.hpp"
#include "client/hosts/claude-code/reader.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::claude_code {
namespace {

bool recognizes(std::string_view start) {
  return start.find("\"parentUuid\"") != std::string_view::npos &&
         start.find("\"sessionId\"") != std::string_view::npos;
}

bool read(const RecordFile& record, EventSink& sink) {
  TranscriptReader reader(record);
  return read_events(reader, sink);
}

FoundRecords find(const Files& files, const fs::path& host_folder) {
  constexpr std::string_view subagent_lead = "agent-";
  FoundRecords found;
  for (const fs::path& file : files_at_depth(files, host_folder / "projects", 1, ".jsonl")) {
    const std::string id = file.stem();
    const json::value row = first_row_with(files, file, "cwd");
    if (member(row, "isSidechain") == true) continue;
    const std::string directory(text_of(member(row, "cwd")));
    found.push_back({id, file, directory});
    for (const fs::path& own : files.list(file.parent_path() / id / "subagents", ".jsonl")) {
      if (const std::string name = own.stem(); name.starts_with(subagent_lead))
        found.push_back({id + '/' + name.substr(subagent_lead.size()), own, directory, id});
    }
  }
  return found;
}

}  // namespace

constexpr RecordFormat format{.host = "claude-code",
                              .recognizes = recognizes,
                              .read = read,
                              .find = find,
                              .compaction_sign = "compact_boundary"};

}  // namespace reprise::hosts::claude_code
