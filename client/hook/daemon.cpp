#include "client/hook/daemon.hpp"

#include <thread>
#include <utility>

namespace reprise {

Replay ConnectedDaemon::hand_off(const SessionRef& session, const std::string& key,
                                 std::string_view summary) {
  return Handoff(client_, session, key).with_summary(summary);
}

Replay ConnectedDaemon::summarize(const SessionRef& session, const std::string& key,
                                  const Summarizer& summarizer, const Conversation& conversation) {
  return Handoff(client_, session, key).by_summarizer(summarizer, conversation);
}

bool ConnectedDaemon::pause(std::chrono::milliseconds time) {
  if (!client_.is_answering()) return false;
  std::this_thread::sleep_for(time);
  return true;
}

std::optional<json::value> ConnectedDaemon::send_fact(std::string_view method, json::value params,
                                                      const Delivery& delivery, Patience patience) {
  return client_.report(method, std::move(params.as_object()), delivery, patience);
}

json::value ConnectedDaemon::send_query(std::string_view method, const json::value& params,
                                        Patience patience) {
  return client_.call(method, params, patience);
}

}  // namespace reprise
