#include "client/lib/client.hpp"

#include <atomic>
#include <fstream>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/file_lock.hpp"
#include "base/os/process.hpp"
#include "client/lib/spool.hpp"
#include "proto/lock_record.hpp"
#include "proto/version.hpp"

namespace reprise {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds poll_interval{1};

std::string new_call_id() {
  static std::atomic<unsigned> sequence = 0;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return fmt::format("{:x}-{:x}-{:x}", now.count(), process_id(), sequence++);
}

json::value parse_reply(const std::string& text) {
  try {
    return parse_json(text);
  } catch (const RpcError& error) {
    throw Unavailable(fmt::format("the daemon's reply is {}", error.what()));
  }
}

json::value result_of(json::value reply) {
  if (const json::value& error = member(reply, "error"); !error.is_null()) {
    const std::int64_t* code = member(error, "code").if_int64();
    throw RpcError(code != nullptr ? static_cast<ErrorCode>(*code) : ErrorCode::internal_error,
                   decode<std::string>(member(error, "message")),
                   decode<std::optional<std::vector<std::string>>>(
                       member(member(error, "data"), "suggestions"))
                       .value_or(std::vector<std::string>()));
  }
  return reply.is_object() ? std::move(reply.get_object()["result"]) : json::value();
}

}  // namespace

Client::Client(ClientOptions options) : options_(std::move(options)) {}

Client::~Client() {
  child_has_ended();
}

json::value Client::call(std::string_view method, const json::value& params, Patience patience) {
  json::value fields = params;
  if (member(fields, "session").is_object()) fields.get_object().emplace("call", new_call_id());
  return exchange(method, std::move(fields), patience);
}

Connection Client::subscribe() {
  call<Subscribe>();
  std::optional<Connection> subscribed = std::exchange(connection_, std::nullopt);
  if (!subscribed) throw Unavailable("the daemon hung up");
  return std::move(*subscribed);
}

bool Client::stop_daemon() {
  const Deadline deadline = steady_clock::now() + options_.payload_timeout;
  const fs::path lock = options_.paths.lock();
  const auto holder = [&] { return is_locked(lock) ? LockRecord::read(lock) : std::nullopt; };
  connection_ = find_daemon(deadline);
  std::optional<LockRecord> stopping = holder();
  if (connection_) {
    call(StopDaemon::method, json::object());
    connection_.reset();
    if (!stopping) stopping = holder();  // It was starting.
  } else if (stopping) {
    stopping->ask_to_stop();
  } else {
    return false;
  }

  // Another client may start the next daemon at once.
  while (stopping && is_locked(lock) && holder().value_or(*stopping).pid == stopping->pid) {
    if (steady_clock::now() > deadline) throw Unavailable("the daemon did not stop in time");
    std::this_thread::sleep_for(poll_interval);
  }
  return true;
}

void Client::stamp(json::object& params) {
  params["call"] = new_call_id();
  params["at"] = current_time();
}

json::value Client::exchange(std::string_view method, json::value params, Patience patience) {
  const Deadline deadline =
      deadline_for(patience == Patience::payload ? options_.payload_timeout : options_.timeout);
  // Without a daemon of its own to start, a client has no business stopping an older one.
  const bool may_replace = options_.autostart && method != StopDaemon::method;
  if (may_replace && params.is_object()) params.get_object()["client_version"] = version();
  json::object request{{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}};
  request["params"] = std::move(params);
  const std::string line = serialize_json(std::move(request)) + '\n';
  if (!options_.one_event) return send(line, deadline);

  constexpr milliseconds telling_wait{100};
  if (!connection_ && is_still_frozen()) throw TimedOut();
  const Deadline began = steady_clock::now();
  try {
    return send(line, deadline);
  } catch (const TimedOut&) {
    if (deadline - began > telling_wait) note_timeout();
    throw;
  }
}

void Client::note_timeout() {
  is_frozen_ = true;
  const std::ofstream mark(options_.paths.state / unanswered_mark);
  // A daemon that is only slow removes the mark as it reads this, before the next hook can see it.
  try {
    const Deadline deadline = steady_clock::now() + milliseconds(2);
    if (std::optional<Connection> probe = find_daemon(deadline)) probe->send("{}\n", deadline);
  } catch (const TimedOut&) {  // NOLINT(bugprone-empty-catch)
    // So many calls wait that one of those will do.
  }
}

/// After another client's timeout, it asks for a sign of life. Any reply will do.
bool Client::is_still_frozen() {
  const fs::path mark = options_.paths.state / unanswered_mark;
  std::error_code ignored;
  if (!fs::exists(mark, ignored)) return is_frozen_ = false;
  if (is_frozen_) return true;
  const Deadline deadline = steady_clock::now() + milliseconds(20);
  try {
    std::optional<Connection> probe = find_daemon(deadline);
    if (probe && probe->send("{}\n", deadline)) probe->receive(deadline);
    fs::remove(mark, ignored);
  } catch (const TimedOut&) {
    is_frozen_ = fs::exists(mark, ignored);
  }
  return is_frozen_;
}

json::value Client::send(const std::string& line, Deadline deadline) {
  // A connection is kept only after a whole exchange, so a late reply is never taken for another's.
  // Sending again is safe: a query changes nothing, a pin is set once, and a fact has its call id.
  for (int tries = 3; tries > 0; --tries) {
    Connection connection = take_connection(deadline);
    if (!connection.send(line, deadline)) continue;
    const std::optional<std::string> text = connection.receive(deadline);
    if (!text) continue;
    json::value reply = parse_reply(*text);
    if (member(reply, "error", "code") == static_cast<int>(ErrorCode::outdated)) {
      is_replacing_ = true;
      connection.receive(deadline);  // It hangs up once it has stopped listening.
      continue;
    }
    connection_ = std::move(connection);
    unanswered_since_.reset();
    out_of_reach_since_.reset();
    is_replacing_ = false;
    return result_of(std::move(reply));
  }
  throw DaemonFailed("the daemon hung up");
}

std::optional<json::value> Client::report(std::string_view method, json::object params,
                                          const Delivery& delivery, Patience patience) {
  stamp(params);
  last_refusal_.reset();
  const json::value fields = encode(delivery);
  for (const auto& field : fields.as_object()) params[field.key()] = field.value();
  try {
    return exchange(method, params, patience);
  } catch (const RpcError& error) {
    last_failure_ = error.what();
    last_refusal_ = error.code();
    if (error.code() != ErrorCode::storage_failed) return std::nullopt;
  } catch (const Unavailable& error) {
    last_failure_ = error.what();
  }
  try {
    if (before_spooling_) before_spooling_(params);
    spool_fact(options_.paths.spool(), method, std::move(params));
  } catch (const std::runtime_error& error) {
    last_failure_ += fmt::format("; not spooled: {}", error.what());
  }
  return std::nullopt;
}

/// A call counts as unanswered from its start, until it is answered.
Deadline Client::deadline_for(milliseconds timeout) {
  const Deadline now = steady_clock::now();
  if (deadline_) {
    unanswered_since_ = now;
    if (now >= *deadline_) throw TimedOut();
    return *deadline_;
  }
  if (!options_.one_event || !unanswered_since_) {
    unanswered_since_ = now;
    return now + timeout;
  }
  return *unanswered_since_ + timeout;
}

Connection Client::take_connection(Deadline deadline) {
  std::optional<Connection> connection = std::exchange(connection_, std::nullopt);
  try {
    if (!connection) connection = find_daemon(deadline);
    return connection ? std::move(*connection) : start_daemon(deadline);
  } catch (const FileError& error) {
    throw Unavailable(error.what());
  }
}

std::optional<Connection> Client::find_daemon(Deadline deadline) const {
  const Paths& paths = options_.paths;
  if (auto connection = Connection::open(paths.socket, deadline)) return connection;
  // The daemon of this state folder may have been started with another XDG_RUNTIME_DIR.
  const std::optional<LockRecord> record = LockRecord::read(paths.lock());
  if (!record || !is_locked(paths.lock())) return std::nullopt;
  if (auto connection = Connection::open(record->socket, deadline)) return connection;
  try {
    return Connection::open(paths.second_socket(), deadline);
  } catch (const FileError&) {
    return std::nullopt;  // Its path is too long for a socket.
  }
}

Connection Client::start_daemon(Deadline deadline) {
  if (!options_.autostart) {
    throw Unavailable(
        fmt::format("no daemon is running at {}; start `reprised`, or unset "
                    "REPRISE_AUTOSTART",
                    options_.paths.socket.string()));
  }
  // An earlier child may be starting still, or dying. Only a new one's end is a failure to start.
  for (bool started = false;;) {
    if (!is_held_out_of_reach() && child_has_ended() && !std::exchange(started, true)) {
      child_ = spawn({options_.daemon ? *options_.daemon : sibling_program("reprised")});
    }
    // A child that lost the race to another client's ends, and leaves a daemon to connect to.
    const bool ended = child_has_ended();
    if (std::optional<Connection> connection = find_daemon(deadline)) return std::move(*connection);
    if ((ended && started) || steady_clock::now() > deadline) {
      throw DaemonFailed("the daemon did not start");
    }
    std::this_thread::sleep_for(poll_interval);
  }
}

/// Throws once that has lasted for longer than it takes a daemon to die.
bool Client::is_held_out_of_reach() {
  const fs::path lock = options_.paths.lock();
  const std::optional<LockRecord> holder = is_replacing_ ? std::nullopt : LockRecord::read(lock);
  if (!holder || !is_locked(lock)) {
    out_of_reach_since_.reset();
    return false;
  }
  if (!out_of_reach_since_) out_of_reach_since_ = steady_clock::now();
  if (steady_clock::now() > *out_of_reach_since_ + milliseconds(100))
    throw OutOfReach(holder->socket);
  return true;
}

bool Client::child_has_ended() {
  if (child_ && has_ended(*child_)) child_.reset();
  return !child_;
}

}  // namespace reprise
