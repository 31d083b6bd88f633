// What `session.get` would say once the spool is applied, as far as an adapter needs it. Each hook
// leaves that in a file, for a next one that the daemon does not answer. The daemon has the
// original.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "proto/json.hpp"
#include "proto/paths.hpp"

namespace reprise {

/// A `session` is a call's parameter of that name. The copy of one that is new is null.
class BookmarkCopies {
 public:
  explicit BookmarkCopies(const Paths& paths) : paths_(paths) {}

  const json::value& note(const json::value& session, json::value answer);
  void note_fact(std::string_view method, const json::value& session);

  std::optional<json::value> find(const json::value& session);

  /// It may fail silently.
  void save();

 private:
  [[nodiscard]] fs::path file_of(const json::value& session) const;

  const Paths& paths_;
  std::map<std::string, json::value> copies_;  ///< By file.
};

}  // namespace reprise
