#include "client/hook/connected_daemon.hpp"

#include <thread>
#include <utility>

#include "base/os/filter.hpp"
#include "base/os/process.hpp"
#include "base/text/lists.hpp"
#include "proto/event_methods.hpp"

namespace reprise {

using std::chrono::steady_clock;

namespace {

/// The daemon would not store it, and the spool must not either.
void remove_unwanted(json::object& params, const ReplaySettings& settings) {
  json::value* events = params.if_contains("events");
  if (events == nullptr) return;
  json::array wanted;
  for (json::value& each : events->as_array()) {
    const std::string_view type = text_of(member(each, "type"));
    if (!settings.user_words && type == event::UserMessage::type &&
        !pin_request_in(text_of(member(each, "text"))))
      each.as_object()["text"] = "";
    if (!settings.user_words && is_one_of(type, "summarized goal_changed")) continue;
    if (settings.task_state || !(type.starts_with("tool_") || type.ends_with("_changed")))
      wanted.push_back(std::move(each));
  }
  *events = std::move(wanted);
}

}  // namespace

ConnectedDaemon::ConnectedDaemon(Client& client, const Settings& settings)
    : client_(client), settings_(settings.replay), time_limit_(client.options().timeout) {
  client_.set_deadline(deadline());
  client_.before_spooling(
      [replay = settings_](json::object& params) { remove_unwanted(params, replay); });
}

/// A tenth of the time is left for spooling.
Deadline ConnectedDaemon::deadline() const {
  return began_ + (time_limit_ * 9 / 10);
}

/// If the daemon has answered so far, it is the hook's own work that has passed the deadline, as on
/// an overloaded machine. A call is then quicker than spooling, and only it can bring a payload.
void ConnectedDaemon::allow_late_call() {
  const Deadline now = steady_clock::now();
  if (now >= deadline() && is_answering()) client_.set_deadline(now + time_limit_);
}

void ConnectedDaemon::expect_payload() {
  time_limit_ = client_.options().payload_timeout;
  client_.set_deadline(deadline());
}

bool ConnectedDaemon::has_time_to_spare() const {
  return is_answering() && steady_clock::now() < began_ + (time_limit_ * 9 / 20);
}

bool ConnectedDaemon::has_refused_input() const {
  return client_.last_refusal() == ErrorCode::invalid_params ||
         client_.last_refusal() == ErrorCode::over_limit;
}

Replay ConnectedDaemon::hand_off(const SessionRef& session, const std::string& key,
                                 std::string_view summary) {
  expect_payload();
  allow_late_call();
  return Handoff(client_, session, key).with_summary(summary);
}

Replay ConnectedDaemon::summarize(const SessionRef& session, const std::string& key,
                                  const Summarizer& summarizer, const Conversation& conversation) {
  client_.set_deadline(std::nullopt);  // The summarizer has a limit of its own.
  return Handoff(client_, session, key).by_summarizer(summarizer, conversation);
}

std::optional<Replay> ConnectedDaemon::pins_while_frozen(const SessionRef& session) {
  if (!client_.is_frozen()) return std::nullopt;
  const ReportEvents::Params params{
      .session = session,
      .events = {{.what = event::PromptSubmitted(), .from_hook = true}},
      .take = Take::context};
  const json::object request{
      {"jsonrpc", "2.0"}, {"id", 1}, {"method", ReportEvents::method}, {"params", encode(params)}};
  try {
    const Filter stand_in{.command = {sibling_program("reprised"), "--stand-in"},
                          .time_limit = std::chrono::seconds(1),
                          .most_output = std::size_t{16} << 20U};
    const json::value reply = parse_json(run_filter(stand_in, serialize_json(request) + '\n'));
    auto replay = decode<Replay>(member(reply, "result"));
    std::erase_if(replay.injections, [](const Injection& it) { return it.kind != Kind::pins; });
    if (!replay.injections.empty()) return Replay{.injections = std::move(replay.injections)};
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    // The request goes without them.
  }
  return std::nullopt;
}

bool ConnectedDaemon::pause(std::chrono::milliseconds time) {
  if (steady_clock::now() + time > began_ + (time_limit_ * 3 / 5)) return false;
  std::this_thread::sleep_for(time);
  return true;
}

std::optional<json::value> ConnectedDaemon::send_fact(std::string_view method, json::value params,
                                                      const Delivery& delivery) {
  allow_late_call();
  return client_.report(method, std::move(params.as_object()), delivery, Patience::payload);
}

json::value ConnectedDaemon::send_query(std::string_view method, const json::value& params) {
  allow_late_call();
  return client_.call(method, params);
}

}  // namespace reprise
