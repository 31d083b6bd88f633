#include "client/cli/catch_up.hpp"

#include <chrono>
#include <utility>

#include "client/hook/adapter.hpp"
#include "client/hook/connected_daemon.hpp"
#include "client/transcript/cursor.hpp"
#include "config/settings_reader.hpp"
#include "proto/event_methods.hpp"

namespace reprise {
namespace {

void run_adapter(const Adapter& adapter, const SessionInfo& session) {
  const json::object input{{"session_id", session.id},
                           {"cwd", session.directory},
                           {"transcript_path", record_of(session).path.string()}};
  const HookEvent event{.name = catch_up_event,
                        .input = serialize_json(input),
                        .variables = environment,
                        .directory = session.directory,
                        .time = current_time()};
  Client client({.payload_timeout = std::chrono::minutes(10)});
  ConnectedDaemon daemon(client,
                         read_settings(client.options().paths.settings).for_host(session.host));
  adapter.run({event, disk(), daemon});
}

/// Sends all of a record that only a plugin follows otherwise. Its cursor says `adopted`, so that
/// whoever reads next begins again.
class Adoption final : public EventSink {
 public:
  Adoption(Client& client, const PastSession& session)
      : client_(client),
        ref_{.host = session.host, .id = session.id, .directory = session.directory},
        to_(json::object{{"transcript", record_of(session).path.string()}, {"adopted", true}}) {
    // Only its host can say that a project is trusted.
    ref_.trusted =
        client.call<ListSkills>({.directory = session.directory, .host = session.host, .limit = 0})
            .trusted != false;
    if (!session.is_followed) return;
    from_ = session.bookmark;
    batch_.add({.what = event::Rewound(), .from_hook = true});
  }

  bool next_row(std::string_view /*bytes*/) override { return true; }

  void add(Event event) override {
    batch_.add(std::move(event));
    if (batch_.is_full()) send(true);
  }

  void send(bool has_more) {
    client_.call<ReportEvents>({.session = ref_,
                                .events = batch_.take(),
                                .from = std::exchange(from_, to_),
                                .to = to_,
                                .more = has_more});
  }

 private:
  Client& client_;
  SessionRef ref_;
  std::optional<json::value> from_;
  json::value to_;
  Cursor cursor_;
  Batch batch_{cursor_};
};

}  // namespace

void catch_up_with(Client& client, const PastSession& session) {
  if (session.parent) return;
  bool has_adapter = false;
  for (const Adapter* adapter : all_adapters()) {
    if (adapter->profile->name != session.host) continue;
    run_adapter(*adapter, session);
    has_adapter = true;
  }
  const RecordFormat* format = record_format_of(session);
  if (format == nullptr) return;
  const bool is_adopted = member(session.bookmark.value_or(nullptr), "adopted") == true;
  if (!has_adapter && (is_adopted || !session.is_followed)) {
    Adoption adoption(client, session);
    if (format->read(record_of(session), adoption)) adoption.send(false);
  }
}

void report_unrecorded(Client& client, const SessionInfo& session) {
  const RecordFormat* format = record_format_of(session);
  Events events = format != nullptr ? format->unrecorded(record_of(session)) : Events();
  for (Event& each : events) each.from_hook = true;
  if (!events.empty())
    client.call<ReportEvents>({.session = {session.host, session.id}, .events = std::move(events)});
}

}  // namespace reprise
