// Decides when this daemon stops for a newer client's, which that client then starts.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace reprise {

/// Stopping may not help: systemd or an old client may start this same version again. So the
/// version that was given way to is kept in a file, until a daemon that new has run.
class UpgradeGate {
 public:
  explicit UpgradeGate(std::filesystem::path file);

  /// True at most once for a version, and only if that could be recorded.
  bool gives_way_to(std::string_view client_version);

 private:
  std::filesystem::path file_;
  std::string highest_;  ///< Of this daemon's version and those given way to.
};

}  // namespace reprise
