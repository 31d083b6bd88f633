#include "client/hook/bookmark_copies.hpp"

#include <utility>

#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "proto/codec.hpp"
#include "proto/session_facts.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

const json::value& BookmarkCopies::note(const json::value& session, json::value answer) {
  return copies_[file_of(session)] = std::move(answer);
}

void BookmarkCopies::note_fact(std::string_view method, const json::value& session) {
  const json::value& bookmark = member(session, "bookmark");
  if (bookmark.is_null()) return;
  json::value& copy = copies_[file_of(session)];
  if (copy.is_null())
    copy = encode(SessionInfo{.directory = std::string(text_of(member(session, "directory")))});
  copy.as_object()["bookmark"] = bookmark;
  if (method == ReportMessage::method) copy.as_object()["setup_complete"] = true;
}

std::optional<json::value> BookmarkCopies::find(const json::value& session) {
  const fs::path file = file_of(session);
  if (copies_.contains(file)) return copies_.at(file);
  try {
    const std::string text = read_file(file, std::size_t{1} << 20U);
    std::string_view lines = text;  // The end of a longer copy may follow.
    return note(session, parse_json(take_line(lines)));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

/// In place, since replacing or emptying a file makes some file systems write it to the disk at
/// once.
void BookmarkCopies::save() {
  for (const auto& [file, copy] : std::exchange(copies_, {})) {
    const std::string line = serialize_json(copy) + '\n';
    if (overwrite_start(file, line)) continue;
    try {
      create_private_folders(paths_.bookmark_copies());
      overwrite_start(file, line);
    } catch (const std::runtime_error&) {
      return;
    }
  }
}

fs::path BookmarkCopies::file_of(const json::value& session) const {
  return paths_.bookmark_copy(text_of(member(session, "host")), text_of(member(session, "id")));
}

}  // namespace reprise
