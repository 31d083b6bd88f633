#include "proto/router.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/text/names.hpp"
#include "proto/error.hpp"

namespace reprise {
namespace {

constexpr std::size_t max_batch_size = 10'000;

/// Parsed, a message of many tiny values takes twenty times its size.
constexpr std::size_t max_values = 250'000;

/// About, and without parsing: one for each comma and opening bracket outside the strings.
std::size_t count_values(std::string_view text) {
  std::size_t values = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (!quoted && (letter == ',' || letter == '[' || letter == '{')) ++values;
  }
  return values;
}

std::string reply(const json::value& id, std::string_view outcome, json::value value) {
  json::object message;
  message.emplace("jsonrpc", "2.0");
  message.emplace("id", id);
  message.emplace(outcome, std::move(value));
  return serialize_json(std::move(message));
}

std::string refusal(const json::value& id, const RpcError& error) {
  json::object details{{"code", static_cast<int>(error.code())}, {"message", error.what()}};
  if (error.code() == ErrorCode::unknown_skill || !error.suggestions().empty()) {
    details["data"].emplace_object().emplace("suggestions", encode(error.suggestions()));
  }
  return reply(id, "error", std::move(details));
}

bool is_id(const json::value& id) {
  return id.is_null() || id.is_string() || id.is_number();
}

bool wants_reply(const json::value& request) {
  return request.is_object() && request.get_object().contains("id");
}

/// What keeps `request` from being one, if anything does.
const char* flaw_of(const json::value& request) {
  if (!request.is_object()) return "a request must be an object";
  if (member(request, "jsonrpc") != "2.0") return R"(jsonrpc: expected "2.0")";
  if (!member(request, "method").is_string()) return "method: expected a string";
  if (!is_id(member(request, "id"))) return "id: expected a string, a number or null";
  const json::value& params = member(request, "params");
  if (!params.is_null() && !params.is_structured()) return "params: expected an object";
  return nullptr;
}

json::value message_in(const Frame& frame) {
  if (frame.kind == Frame::Kind::too_large) {
    throw RpcError(ErrorCode::over_limit,
                   fmt::format("a message may have at most {} MiB", max_message_size >> 20U));
  }
  if (frame.kind == Frame::Kind::bad_header) {
    throw RpcError(ErrorCode::parse_error, "expected a header with a valid Content-Length");
  }
  if (frame.text.size() > max_values && count_values(frame.text) > max_values) {
    throw RpcError(ErrorCode::over_limit,
                   fmt::format("a message may have at most {} values", max_values));
  }
  return parse_json(frame.text);
}

}  // namespace

void Router::add(std::string_view method, Handler handler) {
  handlers_.emplace(method, std::move(handler));
}

std::optional<std::string> Router::respond(const Frame& frame) const {
  Progress progress;
  return respond(frame, progress);
}

std::optional<std::string> Router::respond(const Frame& frame, Progress& progress) const {
  try {
    if (!progress.message) progress.message = message_in(frame);
    const json::value& message = *progress.message;
    return message.is_array() ? respond_to_batch(message.get_array(), progress)
                              : respond_to_request(message);
  } catch (const RpcError& error) {
    return refusal(nullptr, error);
  }
}

json::value Router::call(std::string_view method, const json::value& params) const {
  const auto found = handlers_.find(method);
  const Handler unknown = [&](const json::value& /*params*/) -> json::value {
    throw RpcError(ErrorCode::method_not_found,
                   fmt::format("no method \"{}\"", method.substr(0, 100)),
                   near_names(method, methods()));
  };
  static const json::value no_params = json::object();
  const bool none = params.is_null() || (params.is_array() && params.get_array().empty());
  try {
    return guard_(none ? no_params : params, found != handlers_.end() ? found->second : unknown);
  } catch (const RpcError&) {
    throw;
  } catch (const std::exception& error) {
    throw RpcError(ErrorCode::internal_error, error.what());
  }
}

std::vector<std::string> Router::methods() const {
  std::vector<std::string> names;
  names.reserve(handlers_.size());
  for (const auto& [name, handler] : handlers_) names.push_back(name);
  return names;
}

std::optional<std::string> Router::respond_to_batch(const json::array& batch,
                                                    Progress& progress) const {
  if (batch.empty()) throw RpcError(ErrorCode::invalid_request, "a batch must not be empty");
  if (batch.size() > max_batch_size) {
    throw RpcError(ErrorCode::over_limit,
                   fmt::format("a batch may have at most {} calls", max_batch_size));
  }
  std::string& replies = progress.replies;
  for (; progress.next < batch.size(); ++progress.next) {
    const json::value& request = batch[progress.next];
    const bool full = replies.size() > max_message_size && wants_reply(request);
    const std::optional<std::string> answer =
        full ? refusal(member(request, "id"),
                       RpcError(ErrorCode::over_limit, "not run: the batch's reply is too large"))
             : respond_to_request(request);
    if (answer) replies.append(replies.empty() ? "[" : ",").append(*answer);
  }
  if (replies.empty()) return std::nullopt;
  return replies + "]";
}

std::optional<std::string> Router::respond_to_request(const json::value& request) const {
  const json::value& id = member(request, "id");
  if (const char* flaw = flaw_of(request)) {
    return refusal(is_id(id) ? id : nullptr, RpcError(ErrorCode::invalid_request, flaw));
  }
  try {
    json::value result = call(member(request, "method").get_string(), member(request, "params"));
    if (wants_reply(request)) return reply(id, "result", std::move(result));
  } catch (const RpcError& error) {
    if (wants_reply(request)) return refusal(id, error);
  }
  return std::nullopt;
}

}  // namespace reprise
