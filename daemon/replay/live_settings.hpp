#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/watch.hpp"
#include "config/settings.hpp"
#include "proto/problem.hpp"
#include "proto/summarizer.hpp"

namespace reprise {

/// The settings file as it is now. While it cannot be read, the last settings hold, but store no
/// text.
class LiveSettings {
 public:
  LiveSettings(std::filesystem::path file, WatchFactory make_watch);

  /// Reads the file again if it has changed. References from `for_host` end here.
  void refresh();

  [[nodiscard]] const Settings& for_host(std::string_view host) const {
    return configuration_.for_host(host);
  }

  [[nodiscard]] const Configuration& all() const { return configuration_; }

  /// With the user's prompt as its file is now, or the built-in one if that is unusable.
  [[nodiscard]] Summarizer summarizer(std::string_view host) const;

  /// A line for the agent's user, if the file has an error.
  [[nodiscard]] std::optional<std::string> warning() const;

  /// An error in the file, a prompt that is unusable, and a host's name that looks misspelt.
  [[nodiscard]] std::vector<Problem> problems() const;

 private:
  std::filesystem::path file_;
  WatchFactory make_watch_;
  std::unique_ptr<Watch> watch_;
  Configuration configuration_;
};

}  // namespace reprise
