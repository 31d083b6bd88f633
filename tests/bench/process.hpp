// The programs under measurement, and the plainest way to talk to them.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/unique_fd.hpp"

namespace reprise::bench {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

/// A server that is ended with its owner.
class Server {
 public:
  Server(Strings command, Strings environment);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  Server(Server&&) = delete;
  Server& operator=(Server&&) = delete;
  ~Server();

  [[nodiscard]] std::int64_t resident_kib() const { return status("VmRSS:"); }
  [[nodiscard]] std::int64_t peak_resident_kib() const { return status("VmHWM:"); }
  /// How often its main thread has been given the core.
  [[nodiscard]] std::int64_t wake_ups() const;

 private:
  [[nodiscard]] std::int64_t status(std::string_view field) const;

  pid_t pid_;
};

/// A short-lived program, with its input and output in memory.
class Program {
 public:
  Program(Strings command, Strings environment);

  /// For the next run.
  void give(std::string_view input);

  /// Starts it and waits. Throws unless it exits with 0. Returns its peak of memory, in KiB.
  std::int64_t run() const;  // NOLINT(*-nodiscard)

  [[nodiscard]] std::string output() const;

 private:
  Strings command_;
  Strings environment_;
  UniqueFd input_;
  UniqueFd output_;
};

/// A blocking connection to a server whose replies end with a line feed, as Reprise's and Redis's
/// do. Both are measured through it, so that no client library is.
class Wire {
 public:
  /// Waits for the server to listen.
  explicit Wire(const fs::path& socket);

  void exchange(std::string_view request);
  [[nodiscard]] const std::string& reply() const { return reply_; }

 private:
  UniqueFd socket_;
  std::string reply_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16U);
};

}  // namespace reprise::bench
