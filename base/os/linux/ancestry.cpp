#include "base/os/ancestry.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <iterator>

#include <fmt/core.h>

#include "base/os/environment.hpp"

namespace reprise {
namespace {

std::string null_ended_words_in(const fs::path& path) {
  std::ifstream file(path);
  std::string words;
  for (std::string word; std::getline(file, word, '\0');) words += word + '\0';
  return words;
}

Timestamp time_of_boot() {
  timespec since{};
  ::clock_gettime(CLOCK_BOOTTIME, &since);
  return current_time() - (since.tv_sec * 1000) - (since.tv_nsec / 1'000'000);
}

}  // namespace

pid_t parent_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  pid_t parent = 0;
  for (std::string word; status >> word;) {
    if (word == "PPid:") status >> parent;
  }
  return parent;
}

std::string arguments_of(pid_t process) {
  return null_ended_words_in(fmt::format("/proc/{}/cmdline", process));
}

bool reads_terminal(pid_t process) {
  std::error_code error;
  const std::string input = fs::read_symlink(fmt::format("/proc/{}/fd/0", process), error);
  return input.starts_with("/dev/pts/") || input.starts_with("/dev/tty") || input == "/dev/console";
}

std::vector<TerminalProcess> terminal_processes(std::string_view program) {
  // Places among the fields of `stat`.
  constexpr std::size_t terminal = 6;
  constexpr std::size_t start_in_ticks = 21;
  std::vector<TerminalProcess> found;
  std::error_code error;
  for (const fs::path& process : fs::directory_iterator("/proc", error)) {
    std::string name;
    if (!(std::ifstream(process / "comm") >> name) || name != program) continue;
    std::ifstream file(process / "stat");
    const std::vector<std::string> fields(std::istream_iterator<std::string>(file), {});
    fs::path directory = fs::read_symlink(process / "cwd", error);  // Fails for another user's.
    if (error || fields.size() <= start_in_ticks || fields[terminal] == "0") continue;
    const Timestamp after_boot = std::stoll(fields[start_in_ticks]) * 1000 / ::sysconf(_SC_CLK_TCK);
    found.push_back({.arguments = null_ended_words_in(process / "cmdline"),
                     .variables = null_ended_words_in(process / "environ"),
                     .directory = std::move(directory),
                     .began = time_of_boot() + after_boot});
  }
  return found;
}

}  // namespace reprise
