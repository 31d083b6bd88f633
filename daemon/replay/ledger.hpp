// Records facts. What is the same for all of them happens here, once: the transaction, meeting a
// new session, telling a repeat, answering a call again, and taking back an undelivered payload.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "daemon/replay/fact.hpp"
#include "daemon/replay/live_settings.hpp"
#include "daemon/replay/places.hpp"
#include "daemon/store/database.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

Notification event_about(std::string_view method, const Session& session);

class Ledger {
 public:
  /// What every fact's call has.
  struct Entry {
    std::string_view method;
    const SessionRef& ref;
    Delivery delivery;
    std::optional<std::string> key;
    bool is_event = true;            ///< False for a call that only collects what is owed.
    bool handler_keeps_key = false;  ///< And so it is the handler that tells a repeat.
    bool is_idempotent = false;      ///< Its answer is stored only if that carries something off.
    bool reaches_user = false;       ///< Its client shows the answer's announcement.
  };

  /// Each change that is committed adds to `events`.
  Ledger(Database& db, const Places& places, const LiveSettings& settings,
         std::vector<Notification>& events)
      : db_(db), places_(places), settings_(settings), events_(events) {}

  /// Calls `apply` in a transaction, unless this call has been answered before.
  json::value record(const Entry& entry, const std::function<json::value(Fact&)>& apply);

  /// Each session's user is told `line` once, as of an error in the settings.
  void tell_of_loss(std::string line) { loss_ = std::move(line); }

 private:
  void add_notices(Session& session, json::object& answer);
  Session find_or_create(const Entry& entry, Timestamp time);
  std::optional<json::value> earlier_answer(const Entry& entry, const Session& session);

  Database& db_;
  const Places& places_;
  const LiveSettings& settings_;
  std::vector<Notification>& events_;
  std::optional<std::string> loss_;
};

}  // namespace reprise
