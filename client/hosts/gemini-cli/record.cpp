#include "base/text/lines.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "client/hosts/gemini-cli/reader.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

bool recognizes(std::string_view start) {
  const std::string_view header = start.substr(0, start.find('\n'));
  return header.find("\"sessionId\"") != std::string_view::npos &&
         header.find("\"projectHash\"") != std::string_view::npos;
}

bool read(const RecordFile& record, EventSink& sink) {
  // A subagent's own transcript is named after it.
  if (!record.agent.empty() && record.path.stem() != record.agent) return false;
  TranscriptReader reader(record);
  // A user's hook may have redacted them, and recall knows that only of the user's messages.
  reader.reads_own_commands = record.session.empty();
  return read_events(reader, sink);
}

FoundRecords find(const Files& files, const fs::path& host_folder) {
  constexpr std::size_t longest_path = 8192;
  FoundRecords found;
  for (const fs::path& project : files.list(host_folder / "tmp", "")) {
    const std::string directory(
        trim(files.read(project / ".project_root", longest_path).value_or("")));
    for (const fs::path& file : files.list(project / "chats", ".jsonl")) {
      const std::string id(text_of(member(first_row_with(files, file, "sessionId"), "sessionId")));
      found.push_back({id, file, directory});
      if (id.empty()) continue;
      for (const fs::path& own : files.list(project / "chats" / id, ".jsonl"))
        found.push_back({id + '/' + own.stem().string(), own, directory, id});
    }
  }
  return found;
}

}  // namespace

constexpr RecordFormat format{"gemini-cli", recognizes, read, find};

}  // namespace reprise::hosts::gemini_cli
