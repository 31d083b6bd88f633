#include "client/transcript/reader.hpp"

#include <exception>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "client/transcript/rows.hpp"

namespace reprise {

void read_line(Reader& reader, std::string_view line, std::int64_t start, Events& out) {
  const auto skip = [&out](event::SkipCause cause) {
    out.push_back({event::RowSkipped{.cause = cause}});
  };
  if (std::ssize(line) > event::largest_row) return skip(event::SkipCause::too_large);
  if (start == 0 && line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  const json::value row = parse_row(line);
  if (!row.is_object()) {
    if (!is_blank(line)) skip(event::SkipCause::unreadable);
    return;
  }
  const std::size_t earlier = out.size();
  try {
    reader.read(row, start, out);
  } catch (const std::exception&) {
    out.resize(earlier);
    return skip(event::SkipCause::unreadable);
  }
  const std::optional<Timestamp> time = out.size() > earlier ? time_of(row) : std::nullopt;
  for (Event& each : std::span(out).subspan(earlier)) {
    if (!each.at) each.at = time;
  }
}

bool read_events(Reader& reader, EventSink& sink, ByteRange range) {
  Events events;
  const auto visit = [&](std::string_view line, std::int64_t start) {
    if (sink.next_row(line) || !reader.skim(line, start, events))
      read_line(reader, line, start, events);
    for (Event& each : events) sink.add(std::move(each));
    events.clear();
  };
  range.with_open_line = true;
  return reader.record.files.read_lines(reader.record.path, range, visit).has_value();
}

}  // namespace reprise
