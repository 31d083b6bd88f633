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
    const std::optional<json::value> result =
        send_fact(Method::method, encode(params), delivery, patience_for<Method>());
    if (!result) return std::nullopt;
    return decode<typename Method::Result>(*result);
  }

  /// As `Client::call`.
  template <class Method>
  typename Method::Result ask(const typename Method::Params& params,
                              Patience patience = patience_for<Method>()) {
    return decode<typename Method::Result>(send_query(Method::method, encode(params), patience));
  }

  /// As `Handoff::with_summary` and `Handoff::by_summarizer`.
  virtual Replay hand_off(const SessionRef& session, const std::string& key,
                          std::string_view summary) = 0;
  virtual Replay summarize(const SessionRef& session, const std::string& key,
                           const Summarizer& summarizer, const Conversation& conversation) = 0;

  /// Lets time pass, for a host that is still writing. False if the hook has none to spare.
  virtual bool pause(std::chrono::milliseconds time) = 0;

  [[nodiscard]] virtual bool is_answering() const = 0;
  [[nodiscard]] virtual std::string last_failure() const = 0;

 private:
  virtual std::optional<json::value> send_fact(std::string_view method, json::value params,
                                               const Delivery& delivery, Patience patience) = 0;
  virtual json::value send_query(std::string_view method, const json::value& params,
                                 Patience patience) = 0;
};

/// The real daemon, through a client.
class ConnectedDaemon final : public Daemon {
 public:
  explicit ConnectedDaemon(Client& client) : client_(client) {}

  Replay hand_off(const SessionRef& session, const std::string& key,
                  std::string_view summary) override;
  Replay summarize(const SessionRef& session, const std::string& key, const Summarizer& summarizer,
                   const Conversation& conversation) override;
  bool pause(std::chrono::milliseconds time) override;
  [[nodiscard]] bool is_answering() const override { return client_.is_answering(); }
  [[nodiscard]] std::string last_failure() const override { return client_.last_failure(); }

 private:
  std::optional<json::value> send_fact(std::string_view method, json::value params,
                                       const Delivery& delivery, Patience patience) override;
  json::value send_query(std::string_view method, const json::value& params,
                         Patience patience) override;

  Client& client_;
};

}  // namespace reprise
