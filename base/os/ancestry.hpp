// What the system tells of the processes above this one.
#pragma once

#include <sys/types.h>

#include <string>

namespace reprise {

/// 0 if the system does not tell.
pid_t parent_of(pid_t process);

/// The words that `process` was started with, each ended by a null. Empty if the system does not
/// tell.
std::string arguments_of(pid_t process);

}  // namespace reprise
