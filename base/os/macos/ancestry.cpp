#include "base/os/ancestry.hpp"

#include <libproc.h>
#include <sys/sysctl.h>

#include <array>
#include <climits>
#include <cstring>

namespace reprise {

pid_t parent_of(pid_t process) {
  proc_bsdshortinfo info{};
  ::proc_pidinfo(process, PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof info);
  return static_cast<pid_t>(info.pbsi_ppid);
}

/// The kernel gives their number, the program's path, padding, the words and then the environment.
std::string arguments_of(pid_t process) {
  std::array<int, 3> name{CTL_KERN, KERN_PROCARGS2, process};
  std::string all(ARG_MAX, '\0');
  std::size_t size = all.size();
  if (::sysctl(name.data(), static_cast<u_int>(name.size()), all.data(), &size, nullptr, 0) != 0)
    return {};
  int count = 0;
  std::memcpy(&count, all.data(), sizeof count);
  const std::size_t start = all.find_first_not_of('\0', all.find('\0', sizeof count));
  if (start == std::string::npos) return {};
  std::size_t end = start;
  for (; count > 0 && end < size; --count) end = all.find('\0', end) + 1;
  return all.substr(start, end - start);
}

}  // namespace reprise
