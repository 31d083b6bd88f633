#include "daemon/rpc/succession.hpp"

#include <utility>

#include "proto/file.hpp"
#include "proto/version.hpp"

namespace reprise {

Succession::Succession(fs::path file) : file_(std::move(file)), highest_(version()) {
  std::error_code error;
  if (!fs::is_regular_file(file_, error)) return;
  std::string awaited = read_file(file_, 4096);
  if (is_newer(awaited, highest_)) {
    highest_ = std::move(awaited);
  } else {
    fs::remove(file_, error);
  }
}

bool Succession::gives_way_to(std::string_view client_version) {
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
