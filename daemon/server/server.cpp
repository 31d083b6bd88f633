// The only file with Asio, which takes ten seconds to compile.
//
// g++ 12 miscompiles a temporary that owns memory inside a co_await expression. Use named locals.
#include "daemon/server/server.hpp"

#include <sys/socket.h>

#include <array>
#include <chrono>
#include <csignal>
#include <utility>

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
        asio::co_spawn(io_, converse(std::move(socket)), asio::detached);
      }
    }
  }

  /// Nothing more is read until a reply is written, so a client that does not read stalls only
  /// itself, and costs one reply's memory.
  asio::awaitable<void> converse(Protocol::socket socket) {
    Framer framer;
    std::array<char, 8192> buffer{};
    error_code read_error;
    error_code write_error;
    while (!read_error) {
      const std::size_t size = co_await socket.async_read_some(
          asio::buffer(buffer), asio::redirect_error(asio::use_awaitable, read_error));
      framer.feed({buffer.data(), size});
      if (read_error) framer.finish();

      // Facts that a client sent before it hung up still count, though no reply can be written.
      while (const std::optional<Frame> frame = framer.next()) {
        Response response = respond_(*frame);
        if (response.reply && !write_error) {
          const std::string bytes = framer.wrap(std::move(*response.reply));
          co_await asio::async_write(socket, asio::buffer(bytes),
                                     asio::redirect_error(asio::use_awaitable, write_error));
        } else {
          co_await asio::post(io_, asio::use_awaitable);  // Let the other clients have a turn.
        }
        if (response.stop) io_.stop();
        if (response.stop || frame->kind == Frame::Kind::bad_header) co_return;
      }
    }
  }

  const Responder& respond_;
  asio::io_context io_{1};
  Protocol::acceptor acceptor_;
};

}  // namespace

void serve(UniqueFd listening, const Responder& respond) {
  Server(std::move(listening), respond).run();
}

}  // namespace reprise
