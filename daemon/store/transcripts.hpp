// The hosts' transcripts that the daemon has seen on the disk.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

struct Sighting {
  std::string root;            ///< The host's folder, or the file's own if it lies elsewhere.
  std::string store;           ///< The folder in `root` that has such files, or else `root`.
  std::string store_identity;  ///< It changes if another folder takes that one's place.
};
BOOST_DESCRIBE_STRUCT(Sighting, (), (root, store, store_identity))

struct Transcript {
  SessionRef session;
  std::string path;
  Sighting sighting;
};

std::optional<std::string> transcript_of(Database& db, const Session& session);

/// Without a `sighting`, the session is left with none.
void set_transcript(Database& db, const Session& session, const std::string& path,
                    const std::optional<Sighting>& sighting);

std::vector<Transcript> transcripts(Database& db);

}  // namespace reprise::store
