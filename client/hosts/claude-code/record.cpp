#include "client/hosts/claude-code/host.hpp"
#include "client/hosts/claude-code/reader.hpp"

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

}  // namespace

constexpr RecordFormat format{"claude-code", recognizes, read};

}  // namespace reprise::hosts::claude_code
