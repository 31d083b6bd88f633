// The only file with Asio, which takes ten seconds to compile.
//
// g++ 12 miscompiles a temporary that owns memory inside a co_await expression. Use named locals.
#include "daemon/server/server.hpp"

#include <sys/socket.h>

#include <array>
#include <chrono>
#include <csignal>
#include <memory>
#include <utility>
#include <vector>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include "daemon/server/systemd.hpp"

namespace reprise {
namespace {

namespace asio = boost::asio;
using Protocol = asio::local::stream_protocol;
using boost::system::error_code;

bool is_own_user(Protocol::socket& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket.native_handle(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == ::geteuid();
}

struct Peer {
  /// A subscriber that lets this much wait behind a write that is stuck is dropped.
  static constexpr std::size_t most_waiting = std::size_t{256} << 10U;

  explicit Peer(Protocol::socket accepted) : socket(std::move(accepted)) {}

  void queue(std::string message) {
    if (writing && outbox.size() > most_waiting) {
      error_code ignored;
      socket.close(ignored);  // NOLINT(bugprone-unused-return-value): it is `ignored` again.
    }
    if (socket.is_open()) outbox += framer.wrap(std::move(message));
  }

  Protocol::socket socket;
  Framer framer;
  std::string outbox;
  bool writing = false;
  bool subscribed = false;
};

/// Writes the outbox until it is empty. Only one does so at a time, so messages stay whole.
asio::awaitable<void> flush(std::shared_ptr<Peer> peer) {
  if (std::exchange(peer->writing, true)) co_return;
  while (!peer->outbox.empty()) {
    const std::string bytes = std::exchange(peer->outbox, {});
    error_code ignored;
    co_await asio::async_write(peer->socket, asio::buffer(bytes),
                               asio::redirect_error(asio::use_awaitable, ignored));
  }
  peer->writing = false;
}

class Server {
 public:
  Server(UniqueFd listening, const Responder& respond)
      : respond_(respond), acceptor_(io_, Protocol(), listening.release()) {}

  void run() {
    asio::signal_set signals(io_, SIGTERM, SIGINT);
    signals.async_wait([this](error_code, int) { io_.stop(); });
    asio::co_spawn(io_, accept(), [](const std::exception_ptr& failure) {
      if (failure) std::rethrow_exception(failure);
    });
    notify_systemd("READY=1");
    io_.run();
    notify_systemd("STOPPING=1");
  }

 private:
  asio::awaitable<void> accept() {
    asio::steady_timer pause(io_);
    for (;;) {
      error_code error;
      auto token = asio::redirect_error(asio::use_awaitable, error);
      Protocol::socket socket = co_await acceptor_.async_accept(token);
      if (error) {
        // Out of descriptors, most likely. The client waits in the backlog until one is free.
        pause.expires_after(std::chrono::milliseconds(50));
        co_await pause.async_wait(token);
      } else if (is_own_user(socket)) {
        asio::co_spawn(io_, converse(std::make_shared<Peer>(std::move(socket))), asio::detached);
      }
    }
  }

  /// Nothing more is read until a reply is written, so a client that does not read stalls only
  /// itself, and costs one reply's memory.
  asio::awaitable<void> converse(std::shared_ptr<Peer> peer) {
    std::array<char, 8192> buffer{};
    for (error_code error; !error;) {
      const std::size_t size = co_await peer->socket.async_read_some(
          asio::buffer(buffer), asio::redirect_error(asio::use_awaitable, error));
      peer->framer.feed({buffer.data(), size});
      if (error) peer->framer.finish();

      // Facts that a client sent before it hung up still count, though no reply can be written.
      while (const std::optional<Frame> frame = peer->framer.next()) {
        Response response = respond_(*frame);
        if (response.reply) peer->queue(std::move(*response.reply));
        notify(response.notifications);
        if (response.subscribe && !std::exchange(peer->subscribed, true))
          subscribers_.push_back(peer);
        if (peer->outbox.empty() || peer->writing) {
          co_await asio::post(io_, asio::use_awaitable);  // Let the other clients have a turn.
        } else {
          asio::awaitable<void> written = flush(peer);
          co_await std::move(written);
        }
        if (response.stop) io_.stop();
        if (response.stop || frame->kind == Frame::Kind::bad_header) co_return;
      }
    }
  }

  void notify(const std::vector<std::string>& notifications) {
    std::erase_if(subscribers_, [](const std::weak_ptr<Peer>& each) { return each.expired(); });
    if (notifications.empty()) return;
    for (const std::weak_ptr<Peer>& each : subscribers_) {
      const std::shared_ptr<Peer> subscriber = each.lock();
      for (const std::string& notification : notifications) subscriber->queue(notification);
      if (!subscriber->writing) asio::co_spawn(io_, flush(subscriber), asio::detached);
    }
  }

  const Responder& respond_;
  asio::io_context io_{1};
  Protocol::acceptor acceptor_;
  std::vector<std::weak_ptr<Peer>> subscribers_;
};

}  // namespace

void serve(UniqueFd listening, const Responder& respond) {
  Server(std::move(listening), respond).run();
}

}  // namespace reprise
