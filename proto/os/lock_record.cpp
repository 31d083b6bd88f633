#include "proto/os/lock_record.hpp"

#include <charconv>
#include <csignal>
#include <fstream>

#include <fmt/core.h>

#include "proto/os/file.hpp"

namespace reprise {

std::optional<LockRecord> LockRecord::read(const fs::path& lock) {
  std::string text;
  try {
    text = read_file(lock, 4096);
  } catch (const FileError&) {
    return std::nullopt;
  }
  const std::size_t first_end = text.find('\n');
  if (!text.ends_with('\n') || first_end + 1 == text.size()) return std::nullopt;
  LockRecord record{.socket = text.substr(first_end + 1, text.size() - first_end - 2),
                    .lock = lock};
  std::from_chars(text.data(), &text[first_end], record.pid);
  if (record.pid <= 0) return std::nullopt;
  return record;
}

std::string LockRecord::text() const {
  return fmt::format("{}\n{}\n", pid, socket.string());
}

void LockRecord::ask_to_stop() const {
  std::error_code error;
  // A sandbox may see another namespace's /proc.
  if (fs::read_symlink("/proc/self", error) != std::to_string(::getpid())) return;
  const fs::path process = fmt::format("/proc/{}", pid);
  for (const fs::directory_entry& file : fs::directory_iterator(process / "fd", error)) {
    if (fs::read_symlink(file, error).filename() != lock.filename() ||
        !fs::equivalent(file, lock, error))
      continue;
    std::ifstream details(process / "fdinfo" / file.path().filename());
    for (std::string line; std::getline(details, line);) {
      if (line.starts_with("lock:") && line.find("WRITE") != std::string::npos)
        ::kill(pid, SIGTERM);
    }
  }
}

}  // namespace reprise
