// The daemon's real handlers on a thread of this process, where libFuzzer sees what they cover.
#pragma once

#include <thread>

#include "base/os/unique_fd.hpp"
#include "daemon/rpc/service.hpp"

namespace reprise::fuzz {

/// Serves one connection at a time, and checks each request and each reply. It reads the settings
/// and the skills once, so write those first.
class PrivateDaemon {
 public:
  explicit PrivateDaemon(const Paths& paths);
  PrivateDaemon(const PrivateDaemon&) = delete;
  PrivateDaemon& operator=(const PrivateDaemon&) = delete;
  PrivateDaemon(PrivateDaemon&&) = delete;
  PrivateDaemon& operator=(PrivateDaemon&&) = delete;
  ~PrivateDaemon();

 private:
  void serve();
  void converse(const UniqueFd& peer);

  UniqueFd listening_;
  Service service_;
  std::jthread thread_;
};

}  // namespace reprise::fuzz
