#include "tests/fuzz/private_daemon.hpp"

#include <sys/socket.h>

#include <array>
#include <csignal>
#include <memory>

#include "base/os/file.hpp"
#include "base/os/socket.hpp"
#include "daemon/store/state_file.hpp"
#include "proto/error.hpp"
#include "tests/fuzz/checks.hpp"

namespace reprise::fuzz {
namespace {

class NeverStale : public Watch {
 public:
  void add_path(const fs::path& /*path*/) override {}
  void add_folder(const fs::path& /*folder*/) override {}
  [[nodiscard]] bool stale() const override { return false; }
  [[nodiscard]] std::optional<std::uint64_t> changes() const override { return 0; }
};

UniqueFd listen_at(const Paths& paths) {
  create_private_folders(paths.state);
  sockaddr_un address = socket_address(paths.socket);
  UniqueFd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!socket || ::bind(socket.get(), as_sockaddr(address), sizeof address) != 0 ||
      ::listen(socket.get(), 1) != 0) {
    throw FileError(paths.socket);
  }
  return socket;
}

void send_all(const UniqueFd& peer, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(peer.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) throw FileError("the socket");
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

/// An adapter passes on what its host says, so the daemon may refuse the values.
bool refuses_only_values(const json::value& error) {
  switch (static_cast<ErrorCode>(member(error, "code").as_int64())) {
    case ErrorCode::invalid_params:
    case ErrorCode::unknown_session:
    case ErrorCode::unknown_skill:
    case ErrorCode::over_limit:
    case ErrorCode::handoff_refused: return true;
    default: return false;
  }
}

}  // namespace

PrivateDaemon::PrivateDaemon(const Paths& paths)
    : listening_(listen_at(paths)),
      service_(
          paths, store::open(paths.database()), [] { return std::make_unique<NeverStale>(); },
          [] {}, [] {}),
      thread_([this] { serve(); }) {}

PrivateDaemon::~PrivateDaemon() {
  ::shutdown(listening_.get(), SHUT_RDWR);  // Makes `accept` fail.
}

void PrivateDaemon::serve() {
  // libFuzzer's timer would interrupt the calls that wait.
  sigset_t timer;
  ::sigemptyset(&timer);
  ::sigaddset(&timer, SIGALRM);
  ::pthread_sigmask(SIG_BLOCK, &timer, nullptr);
  while (const UniqueFd peer{::accept4(listening_.get(), nullptr, nullptr, SOCK_CLOEXEC)})
    converse(peer);
}

void PrivateDaemon::converse(const UniqueFd& peer) {
  Framer framer;
  std::array<char, 8192> buffer{};
  for (ssize_t size = 0; (size = ::recv(peer.get(), buffer.data(), buffer.size(), 0)) > 0;) {
    framer.feed({buffer.data(), static_cast<std::size_t>(size)});
    while (const std::optional<Frame> frame = framer.next()) {
      require_json_line(frame->text);
      const std::unique_ptr<Exchange> exchange = service_.receive(*frame);
      std::optional<Response> response;
      while (!(response = exchange->try_to_respond())) std::this_thread::yield();
      const std::string reply = response->reply.value_or("");
      const json::value error = member(require_json_line(reply), "error");
      require(error.is_null() || refuses_only_values(error),
              "the daemon understands an adapter, and does not fail", frame->text + '\n' + reply);
      send_all(peer, framer.wrap(reply));
    }
  }
}

}  // namespace reprise::fuzz
