// An adapter's way to report. A unit test gives it one that only takes notes.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "client/lib/client.hpp"
#include "client/lib/handoff.hpp"

namespace reprise {

class Daemon {
 public:
  Daemon() = default;
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  Daemon(Daemon&&) = delete;
  Daemon& operator=(Daemon&&) = delete;
  virtual ~Daemon() = default;

  /// As `Client::report`.
  template <ReportsFact Method>
  std::optional<typename Method::Result> report(const typename Method::Params& params,
                                                const Delivery& delivery = {}) {
    if (std::is_same_v<typename Method::Result, Replay> && !std::is_same_v<Method, TakePending> &&
        delivery.deliver != false) {
      expect_payload();
    }
    const std::optional<json::value> result = send_fact(Method::method, encode(params), delivery);
    if (!result) return std::nullopt;
    return decode<typename Method::Result>(*result);
  }

  /// As `Client::call`.
  template <class Method>
  typename Method::Result ask(const typename Method::Params& params,
                              Patience patience = patience_for<Method>()) {
    if (patience == Patience::payload) expect_payload();
    return decode<typename Method::Result>(send_query(Method::method, encode(params)));
  }

  /// As `Handoff::with_summary` and `Handoff::by_summarizer`.
  virtual Replay hand_off(const SessionRef& session, const std::string& key,
                          std::string_view summary) = 0;
  virtual Replay summarize(const SessionRef& session, const std::string& key,
                           const Summarizer& summarizer, const Conversation& conversation) = 0;

  /// For a host that keeps no injection: the session's pins, if the daemon is frozen.
  virtual std::optional<Replay> pins_while_frozen(const SessionRef& /*session*/) {
    return std::nullopt;
  }

  /// Lets time pass, for a host that is still writing. False if the hook has none to spare.
  virtual bool pause(std::chrono::milliseconds time) = 0;

  /// Says that a payload depends on this hook, which then has the longer deadline. So does a query
  /// with that patience, and a fact that plans a Replay to deliver.
  virtual void expect_payload() = 0;

  /// Whether the hook may go on with work that could also be left to a later one.
  [[nodiscard]] virtual bool has_time_to_spare() const = 0;

  [[nodiscard]] virtual bool is_answering() const = 0;
  /// Whether the last fact was refused as bad or too large.
  [[nodiscard]] virtual bool has_refused_input() const { return false; }
  [[nodiscard]] virtual std::string last_failure() const = 0;

 private:
  virtual std::optional<json::value> send_fact(std::string_view method, json::value params,
                                               const Delivery& delivery) = 0;
  virtual json::value send_query(std::string_view method, const json::value& params) = 0;
};

}  // namespace reprise
