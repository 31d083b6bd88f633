// Applies the facts that clients could not send. A spool file is `{"method": ..., "params": ...}`,
// and the files' names sort by time.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "base/os/watch.hpp"
#include "daemon/rpc/line.hpp"
#include "proto/problem.hpp"
#include "proto/router.hpp"

namespace reprise {

class SpoolReader {
 public:
  SpoolReader(std::filesystem::path folder, WatchFactory make_watch, Line& line);

  /// Applies and removes what has arrived. A file that is no fact is renamed, and kept.
  void drain(const Router& router);

  /// Whether facts wait in the line, for a later `drain`.
  [[nodiscard]] bool is_waiting() const { return !waiting_.empty(); }

  /// The files that were kept.
  [[nodiscard]] std::vector<Problem> problems() const;
  /// They may hold some of a session that is being forgotten.
  void remove_rejected() const;

 private:
  struct Spooled {
    explicit Spooled(Line& line) : place(line, Line::Place::Origin::spool) {}

    Line::Place place;
    std::optional<json::value> fact;
  };

  /// False if it has to wait. Throws RpcError if the database does not take it.
  static bool apply(const std::filesystem::path& file, Spooled& spooled, const Router& router);
  void apply_waiting(const Router& router);
  [[nodiscard]] std::vector<std::string> files(std::string_view extension) const;

  std::filesystem::path folder_;
  WatchFactory make_watch_;
  std::unique_ptr<Watch> watch_;
  Line& line_;
  std::map<std::string, Spooled> waiting_;  ///< By file.
};

}  // namespace reprise
