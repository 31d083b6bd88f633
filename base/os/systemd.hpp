// The two small protocols that a service speaks with systemd: sd_listen_fds(3) and sd_notify(3).
#pragma once

#include <string_view>

#include "base/os/unique_fd.hpp"

namespace reprise {

/// The socket that systemd opened for this process, or none.
UniqueFd activated_socket();

/// Sends `state`, such as "READY=1". Does nothing outside systemd.
void notify_systemd(std::string_view state);

}  // namespace reprise
