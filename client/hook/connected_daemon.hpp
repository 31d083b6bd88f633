// The real daemon, for the length of one hook.
#pragma once

#include "client/hook/daemon.hpp"
#include "config/settings.hpp"

namespace reprise {

/// All its calls share one deadline. After that, or while no daemon answers, facts are spooled.
class ConnectedDaemon : public Daemon {
 public:
  /// `settings` are those of the hook's host.
  ConnectedDaemon(Client& client, const Settings& settings);

  Replay hand_off(const SessionRef& session, const std::string& key,
                  std::string_view summary) override;
  Replay summarize(const SessionRef& session, const std::string& key, const Summarizer& summarizer,
                   const Conversation& conversation) override;
  std::optional<Replay> pins_while_frozen(const SessionRef& session) override;
  bool pause(std::chrono::milliseconds time) override;
  void expect_payload() override;
  [[nodiscard]] bool has_time_to_spare() const override;
  [[nodiscard]] bool is_answering() const override { return client_.is_answering(); }
  [[nodiscard]] bool has_refused_input() const override;
  [[nodiscard]] std::string last_failure() const override { return client_.last_failure(); }

 private:
  std::optional<json::value> send_fact(std::string_view method, json::value params,
                                       const Delivery& delivery) override;
  json::value send_query(std::string_view method, const json::value& params) override;
  [[nodiscard]] Deadline deadline() const;
  void allow_late_call();

  Client& client_;
  ReplaySettings settings_;
  Deadline began_ = std::chrono::steady_clock::now();
  std::chrono::milliseconds time_limit_;
};

}  // namespace reprise
