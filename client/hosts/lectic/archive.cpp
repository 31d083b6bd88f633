// A Lectic file, for recall. It has no times.
#include "base/text/lines.hpp"
#include "client/hosts/lectic/host.hpp"
#include "client/hosts/lectic/thread.hpp"
#include "client/recall/record.hpp"

namespace reprise::hosts::lectic {
namespace {

/// The lines that have Lectic's margin, which are the content between its tags.
std::string content_of(std::string_view part) {
  std::string content;
  while (!part.empty()) {
    if (const std::string_view line = take_line(part); !line.starts_with('<'))
      content += unescaped(line);
  }
  return content;
}

void read_block(std::string_view block, Listener& listener) {
  const auto add = [&](Speaker speaker, std::string_view text) {
    listener.next_row(text);
    listener.add({speaker, std::string(trim(text))});
  };
  std::string said;
  std::string call;
  for (std::string_view end; !block.empty();) {
    const std::string_view line = take_line(block);
    if (end.empty() && line.starts_with("<inline-attachment ")) end = "</inline-attachment>";
    if (end.empty() && line.starts_with("<tool-call ")) {
      add(Speaker::model, std::exchange(said, {}));
      end = "</tool-call>";
      call = std::string(between(line, "with=\"", "\"").value_or("")) + '\n';
    }
    if (line.starts_with("<results>")) add(Speaker::tool_call, content_of(std::exchange(call, {})));
    if (line.starts_with("</tool-call>"))
      add(Speaker::tool_result, content_of(std::exchange(call, {})));
    if (end != "</inline-attachment>") (end.empty() ? said : call).append(line).append("\n");
    if (!end.empty() && line.starts_with(end)) end = {};
  }
  add(Speaker::model, said);
}

bool read(const SessionInfo& session, const Files& files, Listener& listener) {
  const std::size_t mark = session.id.rfind('#');
  std::optional<std::string> file = files.read(session.id.substr(0, mark), largest_conversation);
  if (!session.id.starts_with('/') || !file) return false;
  const std::string text = with_line_feeds(std::move(*file));
  for (const Passage& passage : read_conversation(text, session.id.substr(mark + 1)).passages) {
    if (passage.by_user) {
      listener.next_row(passage.text);
      listener.add({.text = typed_in(passage)});
    } else {
      read_block(passage.text, listener);
    }
  }
  return true;
}

}  // namespace

constexpr Archive archive{&profile, read};

}  // namespace reprise::hosts::lectic
