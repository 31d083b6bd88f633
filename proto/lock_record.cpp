#include "proto/lock_record.hpp"

#include <charconv>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/platform.hpp"
#include "base/os/process.hpp"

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
  if (holds_lock(pid, lock)) ask_to_end(pid);
}

}  // namespace reprise
