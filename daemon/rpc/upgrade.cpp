#include "daemon/rpc/upgrade.hpp"

#include <utility>

#include "base/os/file.hpp"
#include "proto/version.hpp"

namespace reprise {

UpgradeGate::UpgradeGate(fs::path file) : file_(std::move(file)), highest_(version()) {
  try {
    highest_ = read_file(file_, 4096);
  } catch (const FileError&) {
    return;
  }
  if (is_newer(highest_, version())) return;
  highest_ = version();
  std::error_code ignored;
  fs::remove(file_, ignored);
}

bool UpgradeGate::gives_way_to(std::string_view client_version) {
  if (!is_newer(client_version, highest_)) return false;
  highest_ = client_version;
  try {
    replace_file(file_, highest_, private_file);
  } catch (const FileError&) {
    return false;
  }
  return true;
}

}  // namespace reprise
