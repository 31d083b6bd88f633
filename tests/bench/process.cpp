#include "tests/bench/process.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/process.hpp"
#include "base/os/socket.hpp"
#include "tests/bench/measure.hpp"

namespace reprise::bench {

Server::Server(Strings command, Strings environment)
    : pid_(spawn(std::move(command), std::move(environment))) {}

Server::~Server() {
  ::kill(pid_, SIGTERM);
  ::waitpid(pid_, nullptr, 0);
}

std::int64_t Server::wake_ups() const {
  return status("voluntary_ctxt_switches:") + status("nonvoluntary_ctxt_switches:");
}

std::int64_t Server::status(std::string_view field) const {
  std::ifstream file(fmt::format("/proc/{}/status", pid_));
  for (std::string word; file >> word && word != field;) {
  }
  std::int64_t value = 0;
  require(static_cast<bool>(file >> value), field);
  return value;
}

Program::Program(Strings command, Strings environment)
    : command_(std::move(command)),
      environment_(std::move(environment)),
      input_(::memfd_create("input", MFD_CLOEXEC)),
      output_(::memfd_create("output", MFD_CLOEXEC)) {}

void Program::give(std::string_view input) {
  for (const UniqueFd* file : {&input_, &output_}) {
    require(::ftruncate(file->get(), 0) == 0 && ::lseek(file->get(), 0, SEEK_SET) == 0, "a file");
  }
  require(::pwrite(input_.get(), input.data(), input.size(), 0) == std::ssize(input), "a write");
}

std::int64_t Program::run() const {
  int status = 0;
  rusage usage{};
  ::wait4(spawn(command_, environment_, {input_.get(), output_.get(), output_.get()}), &status, 0,
          &usage);
  if (status != 0) require(false, fmt::format("{} to succeed: {}", command_.front(), output()));
  return usage.ru_maxrss;  // NOLINT(*-union-access)
}

std::string Program::output() const {
  return read_file(fmt::format("/proc/self/fd/{}", output_.get()), std::size_t{1} << 24U);
}

Wire::Wire(const fs::path& socket) : socket_(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  for (int tries = 0; connect_socket(socket_, socket) != ConnectResult::accepted; ++tries) {
    require(tries < 1000, "a server at " + socket.string());
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void Wire::exchange(std::string_view request) {
  require(
      ::send(socket_.get(), request.data(), request.size(), MSG_NOSIGNAL) == std::ssize(request),
      "the server to read");
  for (reply_.clear(); !reply_.ends_with('\n');) {
    const ssize_t size = ::recv(socket_.get(), buffer_.data(), buffer_.size(), 0);
    require(size > 0, "a reply");
    reply_.append(buffer_.data(), static_cast<std::size_t>(size));
  }
}

}  // namespace reprise::bench
