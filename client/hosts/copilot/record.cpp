#include "client/hosts/copilot/host.hpp"
#include "client/hosts/copilot/reader.hpp"
#include "client/hosts/copilot/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

bool recognizes(std::string_view start) {
  return type_of_line(start) == "session.start";
}

bool read(const RecordFile& record, EventSink& sink) {
  TranscriptReader reader(record);
  return read_events(reader, sink);
}

}  // namespace

constexpr RecordFormat format{"copilot", recognizes, read};

}  // namespace reprise::hosts::copilot
