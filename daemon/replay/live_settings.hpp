#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "base/os/watch.hpp"
#include "config/settings.hpp"
#include "proto/problem.hpp"
#include "proto/summarizer.hpp"

namespace reprise {

/// The settings file as it was when it was last good, or the defaults if it never was.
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

  [[nodiscard]] bool file_is_bad() const { return problem_.has_value(); }

  /// An error in the file, a prompt that is unusable, and a host's name that looks misspelt.
  [[nodiscard]] std::vector<Problem> problems() const;

 private:
  std::filesystem::path file_;
  WatchFactory make_watch_;
  std::unique_ptr<Watch> watch_;
  Configuration configuration_;
  std::optional<Problem> problem_;
};

}  // namespace reprise
