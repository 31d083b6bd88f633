#include "client/hosts/gemini-cli/host.hpp"
#include "client/hosts/gemini-cli/reader.hpp"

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

}  // namespace

constexpr RecordFormat format{"gemini-cli", recognizes, read};

}  // namespace reprise::hosts::gemini_cli
