// Applies the facts that clients could not send. A spool file is `{"method": ..., "params": ...}`,
// and the files' names sort by time.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "proto/os/watch.hpp"
#include "proto/problem.hpp"
#include "proto/router.hpp"

namespace reprise {

class SpoolReader {
 public:
  SpoolReader(std::filesystem::path folder, WatchFactory make_watch);

  /// Applies and removes what has arrived. A file that is no fact is renamed, and kept.
  void drain(const Router& router);

  /// The files that were kept.
  [[nodiscard]] std::vector<Problem> problems() const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> files(std::string_view extension) const;

  std::filesystem::path folder_;
  WatchFactory make_watch_;
  std::unique_ptr<Watch> watch_;
};

}  // namespace reprise
