// Records facts. What is the same for all of them happens here, once: the transaction, meeting a
// new session, telling a repeat, answering a call again, and taking back an undelivered payload.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/router.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// A fact being recorded. A handler changes `session` as it sees fit; if it throws, nothing is
/// kept.
struct Fact {
  Session session;
  Timestamp time = 0;
  std::optional<std::string> key;
  std::optional<std::string> call;
  bool deliver = true;
  std::optional<std::int64_t> part;
  bool next_part = false;
  bool repeat = false;

  [[nodiscard]] Receipt receipt() const { return {.epoch = session.epoch, .repeat = repeat}; }
};

/// A session with the fields of `ref` applied. Nothing is stored.
Session updated_session(Session session, const SessionRef& ref);

Event event_about(std::string_view method, const Session& session);

class Ledger {
 public:
  /// Each fact that is committed adds to `events`.
  Ledger(Database& db, std::vector<Event>& events) : db_(db), events_(events) {}

  /// `handler` is a member of `object` with the shape `Result (Fact&, const Params&)`.
  template <ReportsFact Method, class Object, class Member>
  void bind(Router& router, Object& object, Member handler) {
    using Params = typename Method::Params;
    router.add(Method::method, [this, &object, handler](const json::value& raw) {
      const auto params = decode<Params>(raw);
      const Entry entry{.method = Method::method,
                        .ref = params.session,
                        .delivery = decode<Delivery>(raw),
                        .key = key_of(params),
                        .is_event = !std::is_same_v<Params, SessionParams>,
                        .handler_keeps_key = std::is_same_v<Method, ReportUsage>};
      return record(entry, [&](Fact& fact) {
        const typename Method::Result result = std::invoke(handler, object, fact, params);
        return encode(result);
      });
    });
  }

 private:
  struct Entry {
    std::string_view method;
    SessionRef ref;
    Delivery delivery;
    std::optional<std::string> key;
    bool is_event = true;            ///< False for a call that only collects what is owed.
    bool handler_keeps_key = false;  ///< And so it is the handler that tells a repeat.
  };

  template <class Params>
  static std::optional<std::string> key_of(const Params& params) {
    if constexpr (requires { params.key; }) return params.key;
    return std::nullopt;
  }

  json::value record(const Entry& entry, const std::function<json::value(Fact&)>& apply);
  Session find_or_create(const Entry& entry, Timestamp time);
  std::optional<json::value> earlier_answer(const Entry& entry, const Session& session);

  Database& db_;
  std::vector<Event>& events_;
};

}  // namespace reprise
