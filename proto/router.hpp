// JSON-RPC 2.0: requests, notifications, batches and errors. Text in, text out.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/codec.hpp"
#include "proto/framing.hpp"

namespace reprise {

class Router {
 public:
  using Handler = std::function<json::value(const json::value& params)>;
  using Guard = std::function<json::value(const json::value& params, const Handler& handler)>;

  void add(std::string_view method, Handler handler);

  /// From now on, `guard` gets each call and decides whether to run its handler.
  void set_guard(Guard guard) { guard_ = std::move(guard); }

  /// `handler` is a member of `object` with the shape `Result (const Params&)`.
  template <class Method, class Object, class Member>
  void bind(Object& object, Member handler) {
    add(Method::method, [&object, handler](const json::value& params) {
      const typename Method::Result result =
          std::invoke(handler, object, decode<typename Method::Params>(params));
      return encode(result);
    });
  }

  /// The reply to one frame. There is none to a notification, or to a batch of them.
  [[nodiscard]] std::optional<std::string> respond(const Frame& frame) const;

  /// How far a frame has been answered.
  struct Progress {
    std::optional<json::value> message;
    std::size_t next = 0;  ///< In a batch.
    std::string replies;
  };

  /// The same. If a handler throws what is no std::exception, it can go on later at that call.
  [[nodiscard]] std::optional<std::string> respond(const Frame& frame, Progress& progress) const;

  /// Throws RpcError.
  [[nodiscard]] json::value call(std::string_view method, const json::value& params) const;

  [[nodiscard]] std::vector<std::string> methods() const;

 private:
  [[nodiscard]] std::optional<std::string> respond_to_batch(const json::array& batch,
                                                            Progress& progress) const;
  [[nodiscard]] std::optional<std::string> respond_to_request(const json::value& request) const;

  std::map<std::string, Handler, std::less<>> handlers_;
  Guard guard_ = [](const json::value& params, const Handler& handler) { return handler(params); };
};

}  // namespace reprise
