#include "base/os/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <string>

#include "base/os/environment.hpp"
#include "base/os/file.hpp"
#include "base/os/platform.hpp"

// NOLINTNEXTLINE(*-redundant-declaration,*-non-const-global-variables): macOS has it in no header.
extern "C" char** environ;

namespace reprise {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& each) { return each.data(); });
  return pointers;
}

}  // namespace

ProcessId process_id() {
  return ::getpid();
}

uid_t user_id() {
  return ::geteuid();
}

std::string machine_name() {
  utsname system{};
  ::uname(&system);
  return &system.nodename[0];
}

ProcessId parent_process_id() {
  return ::getppid();
}

void create_files_privately() {
  ::umask(S_IRWXG | S_IRWXO);
}

std::size_t descriptor_limit(std::size_t enough) {
  rlimit descriptors{.rlim_cur = enough};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  return std::min<rlim_t>(descriptors.rlim_cur, enough);
}

fs::path find_program(const std::string& program) {
  const auto executable = [](const fs::path& file) {
    std::error_code error;
    return ::access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, error);
  };
  if (program.find('/') != std::string::npos) return executable(program) ? program : "";
  for (const fs::path& folder : search_path("PATH")) {
    if (executable(folder / program)) return folder / program;
  }
  return {};
}

void ask_to_end(ProcessId process) {
  ::kill(process, SIGTERM);
}

bool is_running(ProcessId process) {
  return ::kill(process, 0) == 0;
}

bool has_ended(ProcessId child) {
  return ::waitpid(child, nullptr, WNOHANG) != 0;
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw FileError("pipe");
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  return {UniqueFd(ends[0]), UniqueFd(ends[1])};
}

fs::path sibling_program(const char* name) {
  std::error_code error;
  const fs::path beside = own_program().replace_filename(name);
  return beside.is_absolute() && fs::exists(beside, error) ? beside : name;
}

bool fork_into_background() {
  if (::fork() != 0) return false;
  ::setsid();
  ::setpriority(PRIO_PROCESS, 0, 10);
  const UniqueFd null(::open("/dev/null", O_RDWR | O_CLOEXEC));
  if (null.get() < 0) return false;  // It would hold the host's pipes open.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(null.get(), stream);
  return true;
}

void become(std::vector<std::string> command, const char* variable, const std::string& value) {
  ::setenv(variable, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): a client has one thread.
  ::execvp(command.at(0).c_str(), null_terminated(command).data());
  throw FileError(command.front());
}

ProcessId spawn(std::vector<std::string> command, std::vector<std::string> environment,
                std::array<int, 3> stdio) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)>
      actions_owner(&actions, ::posix_spawn_file_actions_destroy);
  for (int target = 0; const int source : stdio) {
    if (source == null_device) {
      ::posix_spawn_file_actions_addopen(&actions, target++, "/dev/null", O_RDWR, 0);
    } else {
      ::posix_spawn_file_actions_adddup2(&actions, source, target++);
    }
  }
  const int flags = close_other_descriptors(actions) | POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK |
                    POSIX_SPAWN_SETSIGDEF;

  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  const std::unique_ptr<posix_spawnattr_t, int (*)(posix_spawnattr_t*)> attributes_owner(
      &attributes, ::posix_spawnattr_destroy);
  sigset_t signals;
  sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  ::posix_spawnattr_setflags(&attributes, static_cast<short>(flags));

  for (char* const* inherited = environ; inherited != nullptr && *inherited != nullptr;
       ++inherited) {
    const std::string_view entry = *inherited;
    const auto replaces_it = [&](const std::string& own) {
      return own.starts_with(entry.substr(0, entry.find('=') + 1));
    };
    if (std::ranges::none_of(environment, replaces_it)) environment.emplace_back(entry);
  }
  pid_t pid = 0;
  const int failure =
      ::posix_spawnp(&pid, command.at(0).c_str(), &actions, &attributes,
                     null_terminated(command).data(), null_terminated(environment).data());
  if (failure != 0) {
    throw FileError(command.front(), static_cast<std::errc>(failure),
                    std::generic_category().message(failure));
  }
  return pid;
}

}  // namespace reprise
