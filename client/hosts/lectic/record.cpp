// A Lectic file, for recall and audit. It has no times, and does not say where it was run.
#include <algorithm>
#include <utility>

#include "base/text/lines.hpp"
#include "client/hosts/lectic/host.hpp"
#include "client/hosts/lectic/reader.hpp"
#include "client/transcript/reader.hpp"

namespace reprise::hosts::lectic {
namespace {

bool recognizes(std::string_view start) {
  const std::string text = with_line_feeds(std::string(start));
  const Document conversation = read_conversation(text, "");
  return conversation.header.find("interlocutor") != std::string_view::npos ||
         std::ranges::count(conversation.passages, false, &Passage::by_user) > 0;
}

/// A session's id is its file and its interlocutor. A piped one has no file.
bool read(const RecordFile& record, EventSink& sink) {
  const std::size_t mark = record.session.rfind('#');
  const fs::path path =
      record.session.empty() ? record.path.string() : record.session.substr(0, mark);
  std::optional<std::string> file =
      path.is_absolute() ? record.files.read(path, largest_conversation) : std::nullopt;
  if (!file) return false;
  const std::string text = with_line_feeds(std::move(*file));
  const Rows rows(read_conversation(text, record.session.substr(mark + 1)), LastAnswer::is_over);
  Events events{{event::SessionDescribed{path.parent_path().string()}}};
  for (std::size_t index = 0; index < rows.all.size(); ++index) {
    const Row& row = rows.all[index];
    if (sink.next_row(unescaped(row.text)) || row.kind == RowKind::message)
      rows.read(index, events);
    for (Event& each : std::exchange(events, {})) sink.add(std::move(each));
  }
  if (!rows.all.empty() && rows.all.back().kind != RowKind::message) sink.add({event::TurnEnded()});
  return true;
}

}  // namespace

constexpr RecordFormat format{"lectic", recognizes, read, nullptr, no_text_files};

}  // namespace reprise::hosts::lectic
