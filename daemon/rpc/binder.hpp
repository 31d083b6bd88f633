// Makes a method's handler: it decodes the parameters, checks them, and calls one function.
#pragma once

#include <functional>
#include <type_traits>

#include "daemon/replay/ledger.hpp"
#include "daemon/rpc/checks.hpp"
#include "daemon/rpc/line.hpp"
#include "daemon/rpc/masking.hpp"
#include "proto/event_methods.hpp"
#include "proto/router.hpp"

namespace reprise {

class Binder {
 public:
  Binder(Router& router, Line& line, Ledger& ledger, Masking& masking)
      : router_(router), line_(line), ledger_(ledger), masking_(masking) {}

  /// `function` is a member of `object` with the shape `Result (const Params&)`. It may return
  /// the result as JSON.
  template <class Method, class Object, class Member>
  void call(Object& object, Member function) {
    add(Method::method, &Masking::around_call, [&object, function](const json::value& raw) {
      const auto params = decode<typename Method::Params>(raw);
      check(params);
      auto result = std::invoke(function, object, params);
      if constexpr (std::is_same_v<decltype(result), json::value>) {
        return result;
      } else {
        return encode<typename Method::Result>(result);
      }
    });
  }

  /// The same through the ledger, with the shape `Result (Fact&, const Params&)`.
  template <ReportsFact Method, class Object, class Member>
  void fact(Object& object, Member function) {
    using Params = typename Method::Params;
    add(Method::method, &Masking::around_fact,
        [&ledger = ledger_, &object, function](const json::value& raw) {
          const auto params = decode<Params>(raw);
          const Ledger::Entry entry{.method = Method::method,
                                    .ref = params.session,
                                    .delivery = decode<Delivery>(raw),
                                    .key = key_of(params),
                                    .is_event = is_event(params),
                                    .handler_keeps_key = std::is_same_v<Method, ReportUsage>,
                                    .is_idempotent = std::is_same_v<Method, ReportEvents>,
                                    .reaches_user = reaches_user<Method>(params)};
          check(params);
          check_delivery(entry.delivery);
          return ledger.record(entry, [&](Fact& recorded) {
            return encode<typename Method::Result>(std::invoke(function, object, recorded, params));
          });
        });
  }

 private:
  void add(std::string_view method, decltype(&Masking::around_call) around,
           Router::Handler handler) {
    router_.add(method, [&line = line_, &masking = masking_, method, around,
                         handler = std::move(handler)](const json::value& raw) {
      return line.run(method, raw, [&] { return (masking.*around)(method, raw, handler); });
    });
  }

  template <class Params>
  static std::optional<std::string> key_of(const Params& params) {
    if constexpr (requires { params.key; }) return params.key;
    return std::nullopt;
  }

  template <class Params>
  static bool is_event(const Params& params) {
    if constexpr (requires { params.events; }) return !params.events.empty();
    return !std::is_same_v<Params, SessionParams>;
  }

  /// Whether its client shows the answer's announcement.
  template <class Method>
  static bool reaches_user(const typename Method::Params& params) {
    if constexpr (requires { params.take; })
      return params.take == Take::line || params.take == Take::owed || params.take == Take::context;
    return std::is_same_v<typename Method::Result, Replay> && !std::is_same_v<Method, LoadSkill>;
  }

  Router& router_;
  Line& line_;
  Ledger& ledger_;
  Masking& masking_;
};

}  // namespace reprise
