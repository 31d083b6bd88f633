// The only file with Asio, which takes ten seconds to compile.
//
// g++ 12 miscompiles a temporary that owns memory inside a co_await expression. Use named locals.
#include "daemon/server/server.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <utility>
#include <vector>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include "base/os/process.hpp"
#include "base/os/signals.hpp"
#include "base/os/socket.hpp"
#include "base/os/systemd.hpp"
#include "daemon/server/connection_limits.hpp"

namespace reprise {
namespace {

namespace asio = boost::asio;
using Protocol = asio::local::stream_protocol;
using boost::system::error_code;
using namespace std::chrono_literals;

/// Not Asio's timer: once one has been used, the loop wakes every five minutes for good.
class Alarm {
 public:
  explicit Alarm(asio::io_context& io, std::shared_ptr<Timer> timer = std::make_shared<Timer>())
      : timer_(std::move(timer)), rings_(io, timer_->descriptor()) {}
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  Alarm(Alarm&&) = delete;
  Alarm& operator=(Alarm&&) = delete;
  ~Alarm() { rings_.release(); }  // The descriptor is the timer's.

  [[nodiscard]] Timer& timer() const { return *timer_; }

  asio::awaitable<void> next_ring() {
    std::uint64_t rings = 0;
    co_await rings_.async_read_some(asio::buffer(&rings, sizeof rings), asio::use_awaitable);
  }

  asio::awaitable<void> sleep(std::chrono::milliseconds pause) {
    timer_->start(pause);
    return next_ring();
  }

 private:
  std::shared_ptr<Timer> timer_;
  asio::posix::stream_descriptor rings_;
};

struct Peer {
  /// A subscriber that lets this much wait behind a write that is stuck is dropped.
  static constexpr std::size_t most_waiting = std::size_t{256} << 10U;

  Peer(Protocol::socket accepted, ConnectionLimits& limits)
      : socket(std::move(accepted)), slot(limits, [this] { hang_up(); }) {}

  void queue(std::string message) {
    if (writing && outbox.size() > most_waiting) hang_up();
    if (socket.is_open()) outbox += framer.wrap(std::move(message));
  }

  void hang_up() {
    error_code ignored;
    socket.close(ignored);  // NOLINT(bugprone-unused-return-value): it is `ignored` again.
  }

  Protocol::socket socket;
  ConnectionLimits::Slot slot;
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
    peer->slot.holds(bytes.size());
    error_code ignored;
    co_await asio::async_write(peer->socket, asio::buffer(bytes),
                               asio::redirect_error(asio::use_awaitable, ignored));
  }
  peer->slot.holds(0);
  peer->writing = false;
}

void stop_on_failure(const std::exception_ptr& failure) {
  if (failure) std::rethrow_exception(failure);
}

class Server {
 public:
  Server(std::vector<UniqueFd> listening, std::shared_ptr<Timer> bell, const Callbacks& callbacks)
      : callbacks_(callbacks), bell_(io_, std::move(bell)) {
    for (UniqueFd& socket : listening) acceptors_.emplace_back(io_, Protocol(), socket.release());
  }

  void run() {
    asio::signal_set signals(io_, SIGTERM, SIGINT);
    signals.async_wait([this](error_code, int) { io_.stop(); });
    asio::co_spawn(io_, maintain(), stop_on_failure);
    asio::co_spawn(io_, attend(), stop_on_failure);
    for (Protocol::acceptor& acceptor : acceptors_)
      asio::co_spawn(io_, accept(acceptor), stop_on_failure);
    notify_systemd("READY=1");
    release_stop_signals();
    io_.run();
    hold_stop_signals();
    notify_systemd("STOPPING=1");
  }

 private:
  struct Waiting {
    const Exchange* exchange = nullptr;
    std::function<void()> resume;
  };

  asio::awaitable<void> maintain() {
    for (;;) co_await maintenance_.sleep(callbacks_.maintain());
  }

  /// While there is no room or no descriptor, a client waits in the backlog.
  asio::awaitable<void> accept(Protocol::acceptor& acceptor) {
    for (Alarm alarm(io_);;) {
      error_code error;
      Protocol::socket socket =
          co_await acceptor.async_accept(asio::redirect_error(asio::use_awaitable, error));
      if (!error && !peer_is_own_user(socket.native_handle())) continue;
      while (!limits_.make_room()) co_await alarm.sleep(1ms);
      if (error) {
        co_await alarm.sleep(50ms);
      } else {
        auto peer = std::make_shared<Peer>(std::move(socket), limits_);
        asio::co_spawn(io_, converse(std::move(peer)), asio::detached);
      }
    }
  }

  /// Nothing more is read until a reply is written, so a client that does not read stalls only
  /// itself, and costs one reply's memory.
  asio::awaitable<void> converse(std::shared_ptr<Peer> peer) {
    std::array<char, 8192> buffer{};
    std::size_t unanswered = 0;
    for (error_code error; !error;) {
      const std::size_t size = co_await peer->socket.async_read_some(
          asio::buffer(buffer), asio::redirect_error(asio::use_awaitable, error));
      if (!peer->socket.is_open()) break;
      peer->framer.feed({buffer.data(), size});
      if (error) peer->framer.finish();
      unanswered = std::min(unanswered + size, max_message_size);
      peer->slot.holds(unanswered);

      // Facts that a client sent before it hung up still count, though no reply can be written.
      for (std::optional<Frame> frame; (frame = peer->framer.next()); unanswered = 0) {
        asio::awaitable<bool> answered = answer(std::move(*frame), peer);
        const bool goes_on = co_await std::move(answered);
        if (!goes_on) co_return;
      }
    }
  }

  /// False if the conversation ends with it.
  asio::awaitable<bool> answer(Frame frame, std::shared_ptr<Peer> peer) {
    const bool is_last = frame.kind == Frame::Kind::bad_header;
    const bool is_large = frame.kind == Frame::Kind::too_large || frame.text.size() > 250'000;
    if (is_large) peer->framer.feed({});
    std::unique_ptr<Exchange> exchange = callbacks_.receive(std::move(frame));
    std::optional<Response> attempt = Response{.stop = true};
    if (exchange) attempt = exchange->try_to_respond();
    while (!attempt) {
      asio::awaitable<void> woken = wait_until_it_may_go_on(*exchange);
      co_await std::move(woken);
      attempt = exchange->try_to_respond();
    }
    Response response = std::move(attempt).value_or(Response());
    exchange.reset();
    // Or glibc would keep the memory of the largest message for as long as the daemon runs.
    if (is_large) release_free_memory();

    act_on(response, peer);
    if (peer->outbox.empty() || peer->writing) {
      co_await asio::post(io_, asio::use_awaitable);  // Let the other clients have a turn.
    } else {
      asio::awaitable<void> written = flush(peer);
      co_await std::move(written);
    }
    if (response.stop) stop();
    co_return !response.stop && !is_last;
  }

  /// It stops listening first, so that a client which sees the hang-up does not come straight back.
  void stop() {
    for (Protocol::acceptor& acceptor : acceptors_) acceptor.close();
    io_.stop();
  }

  void act_on(Response& response, const std::shared_ptr<Peer>& peer) {
    peer->slot.holds(0);
    if (response.reply) peer->queue(std::move(*response.reply));
    notify(response.events);
    if (response.subscribe && !std::exchange(peer->subscribed, true)) subscribers_.push_back(peer);
    if (response.maintain) maintenance_.timer().start(0ms);
  }

  asio::awaitable<void> wait_until_it_may_go_on(const Exchange& exchange) {
    const auto park = [this, &exchange](auto resume) {
      auto shared = std::make_shared<decltype(resume)>(std::move(resume));
      waiting_.push_back({&exchange, [this, shared] { asio::post(io_, std::move(*shared)); }});
    };
    return asio::async_initiate<const asio::use_awaitable_t<>&, void()>(park, asio::use_awaitable);
  }

  /// While anything waits, the bell also rings by the clock, since a job may never end.
  asio::awaitable<void> attend() {
    for (;;) {
      co_await bell_.next_ring();
      // Before the look, or it would put off the ring of a job that ends after that.
      bell_.timer().start(20ms);
      const bool spool_waits = callbacks_.catch_up();
      std::erase_if(waiting_, [](const Waiting& each) {
        if (!each.exchange->may_go_on()) return false;
        each.resume();
        return true;
      });
      if (!spool_waits && waiting_.empty()) bell_.timer().stop();
    }
  }

  void notify(const std::vector<Notification>& events) {
    std::erase_if(subscribers_, [](const std::weak_ptr<Peer>& each) { return each.expired(); });
    if (events.empty()) return;
    for (const std::weak_ptr<Peer>& each : subscribers_) {
      const std::shared_ptr<Peer> subscriber = each.lock();
      for (const Notification& event : events) subscriber->queue(notification_of(event));
      if (!subscriber->writing) asio::co_spawn(io_, flush(subscriber), asio::detached);
    }
  }

  const Callbacks& callbacks_;
  ConnectionLimits limits_;  ///< Before the loop, which owns the peers.
  asio::io_context io_{1};
  std::vector<Protocol::acceptor> acceptors_;
  Alarm bell_;
  Alarm maintenance_{io_};
  std::vector<Waiting> waiting_;
  std::vector<std::weak_ptr<Peer>> subscribers_;
};

}  // namespace

void serve(std::vector<UniqueFd> listening, std::shared_ptr<Timer> bell,
           const Callbacks& callbacks) {
  Server(std::move(listening), std::move(bell), callbacks).run();
}

}  // namespace reprise
