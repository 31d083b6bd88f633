// The C++ client: blocking, typed, and never slower than its deadline. Use one from one thread.
//
//   Client client;
//   Replay replay = client.call<LoadSkill>({session, "git-helper"});      // throws on failure
//   auto maybe = client.report<ReportCompacted>({session, "summary-1"});  // spools on failure
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/os/process.hpp"
#include "client/lib/connection.hpp"
#include "proto/activity.hpp"
#include "proto/claim_methods.hpp"
#include "proto/codec.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/error.hpp"
#include "proto/paths.hpp"
#include "proto/pin_methods.hpp"
#include "proto/session_facts.hpp"
#include "proto/session_queries.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {

/// The daemon did not start, or ended without answering.
class DaemonFailed : public Unavailable {
 public:
  explicit DaemonFailed(const std::string& what)
      : Unavailable(what + "; `reprised --check` says why") {}
};

/// A daemon has the state, but neither of its sockets can be reached from here.
class OutOfReach : public Unavailable {
 public:
  explicit OutOfReach(const fs::path& socket)
      : Unavailable("a daemon runs for this home, but " + socket.string() +
                    " cannot be reached from here") {}
};

struct ClientOptions {
  Paths paths = Paths::from_environment();
  bool autostart = environment("REPRISE_AUTOSTART") != "0";
  /// The program to start. Unless set: the `reprised` beside this program, else the one on PATH.
  std::optional<fs::path> daemon;
  /// For a whole call, with connecting and starting the daemon.
  std::chrono::milliseconds timeout{250};
  /// The same for a call that returns a Replay or reads the skill folders.
  std::chrono::milliseconds payload_timeout{2000};
  /// For a client that lives for one hook: once a call has gone unanswered, the waits of the rest
  /// do not add up to more than `payload_timeout`. The hooks that follow hardly wait at all, until
  /// the daemon runs again.
  bool one_event = false;
};

/// Which of the two timeouts a call has.
enum class Patience : std::uint8_t { usual, payload };

template <class Method>
constexpr Patience patience_for() {
  const bool slow =
      std::is_same_v<typename Method::Result, Replay> || Method::method.starts_with("skills.");
  return slow && Method::method != ReportSkillLoaded::method ? Patience::payload : Patience::usual;
}

class Client {
 public:
  explicit Client(ClientOptions options = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  Client(Client&&) = delete;
  Client& operator=(Client&&) = delete;
  ~Client();

  /// Throws RpcError if the daemon refuses, and Unavailable if it does not answer.
  template <class Method>
  typename Method::Result call(const typename Method::Params& params = {}) {
    json::object fields = encode(params).as_object();
    if (ReportsFact<Method>) stamp(fields);
    return decode<typename Method::Result>(
        exchange(Method::method, std::move(fields), patience_for<Method>()));
  }

  /// For a host's hooks: no failure of the daemon throws. A fact that it could not take is spooled,
  /// and its payload comes with a later answer. `last_failure` says why there is no result.
  template <ReportsFact Method>
  std::optional<typename Method::Result> report(const typename Method::Params& params,
                                                const Delivery& delivery = {}) {
    const std::optional<json::value> result =
        report(Method::method, encode(params).as_object(), delivery, patience_for<Method>());
    try {
      if (result) return decode<typename Method::Result>(*result);
    } catch (const RpcError& error) {
      last_failure_ = error.what();
    }
    return std::nullopt;
  }

  /// The same two, for a method that is not known at compile time.
  json::value call(std::string_view method, const json::value& params,
                   Patience patience = Patience::payload);
  std::optional<json::value> report(std::string_view method, json::object params,
                                    const Delivery& delivery, Patience patience);

  /// A connection of its own, on which each message is an `event` notification.
  Connection subscribe();

  /// Returns once the daemon has let go of its state, or false at once if none runs.
  bool stop_daemon();

  /// While it is set, all calls share it in place of their own, and none is made after it.
  void set_deadline(std::optional<Deadline> deadline) { deadline_ = deadline; }

  /// `edit` may take out of a fact's parameters what must not reach the disk.
  void before_spooling(std::function<void(json::object&)> edit) {
    before_spooling_ = std::move(edit);
  }

  /// False from a call that went unanswered until the next answer, which may be a refusal.
  [[nodiscard]] bool is_answering() const { return !unanswered_since_; }
  /// For `one_event`: whether a daemon is there, but has let a call time out.
  [[nodiscard]] bool is_frozen() const { return is_frozen_; }
  [[nodiscard]] const std::string& last_failure() const { return last_failure_; }
  /// Set if the daemon refused the last `report`.
  [[nodiscard]] std::optional<ErrorCode> last_refusal() const { return last_refusal_; }
  [[nodiscard]] const ClientOptions& options() const { return options_; }

 private:
  /// Adds the call id and the time that make a fact safe to send again, and late.
  static void stamp(json::object& params);

  json::value exchange(std::string_view method, json::value params, Patience patience);
  json::value send(const std::string& line, Deadline deadline);
  void note_timeout();
  bool is_still_frozen();
  Deadline deadline_for(std::chrono::milliseconds timeout);
  Connection take_connection(Deadline deadline);
  [[nodiscard]] std::optional<Connection> find_daemon(Deadline deadline) const;
  Connection start_daemon(Deadline deadline);
  bool is_held_out_of_reach();
  bool child_has_ended();

  ClientOptions options_;
  std::optional<Connection> connection_;
  std::optional<ProcessId> child_;
  std::optional<Deadline> deadline_;
  std::optional<Deadline> unanswered_since_;
  std::optional<Deadline> out_of_reach_since_;
  bool is_replacing_ = false;  ///< An older daemon is stopping for this client.
  bool is_frozen_ = false;
  std::string last_failure_;
  std::optional<ErrorCode> last_refusal_;
  std::function<void(json::object&)> before_spooling_;
};

}  // namespace reprise
