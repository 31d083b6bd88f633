#include "client/hook/off_note.hpp"

#include <exception>

#include "client/hook/connected_daemon.hpp"
#include "client/lib/spool.hpp"
#include "proto/session_facts.hpp"

namespace reprise {
namespace {

struct SessionNamed : std::exception {
  explicit SessionNamed(const json::value& named) : session(decode<SessionRef>(named)) {}

  SessionRef session;
};

/// Stops an adapter at its first call about a session, since only it knows the session's id.
class StoppingDaemon final : public ConnectedDaemon {
 public:
  using ConnectedDaemon::ConnectedDaemon;

 private:
  std::optional<json::value> send_fact(std::string_view method, json::value params,
                                       const Delivery& /*delivery*/) override {
    return send_query(method, params);
  }

  json::value send_query(std::string_view /*method*/, const json::value& params) override {
    if (const json::value& session = member(params, "session"); session.is_object())
      throw SessionNamed(session);
    throw Unavailable("Reprise is off");
  }
};

}  // namespace

void note_off(const Adapter& adapter, const HookEvent& event) {
  Client client;
  StoppingDaemon daemon(client, Settings());
  try {
    adapter.run({event, disk(), daemon});
  } catch (const SessionNamed& named) {
    const SessionRef& ref = named.session;
    const ReportOff::Params off{{.host = ref.host, .id = ref.id, .unsaved = ref.unsaved},
                                event.time};
    spool_fact(client.options().paths.spool(), ReportOff::method, encode(off).as_object());
  } catch (const Unavailable&) {  // NOLINT(bugprone-empty-catch)
    // This event names no session.
  }
}

}  // namespace reprise
