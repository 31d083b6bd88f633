#include "base/os/ancestry.hpp"

#include <libproc.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>

namespace reprise {
namespace {

/// The kernel gives the number of words, the program's path, padding, the words and the variables.
TerminalProcess start_of(pid_t process) {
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
  TerminalProcess found;
  found.arguments = all.substr(start, end - start);
  if (end < size) found.variables = all.substr(end, size - end);
  return found;
}

}  // namespace

pid_t parent_of(pid_t process) {
  proc_bsdshortinfo info{};
  ::proc_pidinfo(process, PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof info);
  return static_cast<pid_t>(info.pbsi_ppid);
}

std::string arguments_of(pid_t process) {
  return start_of(process).arguments;
}

bool reads_terminal(pid_t process) {
  vnode_fdinfowithpath info{};
  ::proc_pidfdinfo(process, STDIN_FILENO, PROC_PIDFDVNODEPATHINFO, &info, sizeof info);
  return std::string_view(info.pvip.vip_path).starts_with("/dev/tty");
}

std::vector<TerminalProcess> terminal_processes(std::string_view program) {
  constexpr std::size_t most_processes = 16'384;
  std::vector<pid_t> all(most_processes);
  ::proc_listpids(PROC_UID_ONLY, ::getuid(), all.data(), most_processes * sizeof(pid_t));
  std::erase(all, 0);
  std::vector<TerminalProcess> found;
  for (const pid_t process : all) {
    proc_bsdinfo info{};
    ::proc_pidinfo(process, PROC_PIDTBSDINFO, 0, &info, sizeof info);
    if (program != info.pbi_comm || (info.pbi_flags & PROC_FLAG_CONTROLT) == 0) continue;
    proc_vnodepathinfo paths{};
    ::proc_pidinfo(process, PROC_PIDVNODEPATHINFO, 0, &paths, sizeof paths);
    TerminalProcess& each = found.emplace_back(start_of(process));
    each.directory = paths.pvi_cdir.vip_path;
    each.began =
        static_cast<Timestamp>((info.pbi_start_tvsec * 1000) + (info.pbi_start_tvusec / 1000));
  }
  return found;
}

}  // namespace reprise
