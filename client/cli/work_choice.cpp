#include "client/cli/work_choice.hpp"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "client/cli/session_choice.hpp"
#include "config/host_profile.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

/// What a session's record shows of how much was done in it.
struct Outline {
  std::optional<std::string> title;
  bool is_attended = true;
  int requests = 0;
  bool has_calls = false;
  bool has_edits = false;
  bool awaits_answer = false;

  /// Not a script's question, nor one on the side.
  [[nodiscard]] bool is_main() const { return is_attended || has_edits; }
  [[nodiscard]] bool has_work() const { return has_calls || requests > 1 || awaits_answer; }
};

class OutlineReader final : public EventSink {
 public:
  explicit OutlineReader(const SessionInfo& session)
      : profile_(profile_of(session.host)), said_attended_(session.attended) {
    outline.is_attended = said_attended_.value_or(true);
  }

  Outline outline;

  bool next_row(std::string_view /*bytes*/) override {
    return !(outline.has_calls && outline.is_main());
  }

  void add(Event event) override {
    if (const auto* described = event.as<event::SessionDescribed>()) {
      if (!said_attended_ && described->attended) outline.is_attended = *described->attended;
    } else if (const auto* message = event.as<event::UserMessage>()) {
      if (outline.requests++ == 0) outline.title = request_title(message->text);
      outline.awaits_answer = true;
    } else if (event.as<event::ModelMessage>() != nullptr) {
      outline.awaits_answer = false;
    } else if (const auto* call = event.as<event::ToolCall>()) {
      outline.has_calls = true;
      const Tool* tool = profile_.find_tool(call->tool);
      if (tool != nullptr && (tool->role == ToolRole::editor || tool->role == ToolRole::patcher))
        outline.has_edits = true;
    }
  }

 private:
  const HostProfile& profile_;
  std::optional<bool> said_attended_;
};

Outline outline_in_record(const SessionInfo& session) {
  OutlineReader reader(session);
  if (const RecordFormat* format = record_format_of(session))
    format->read(record_of(session), reader);
  return std::move(reader.outline);
}

/// Without a record, by what Reprise has of it.
Outline outline_of(Client& client, const PastSession& session) {
  Outline outline = outline_in_record(session);
  if (outline.requests > 0 || !session.is_followed) return outline;
  outline.requests = static_cast<int>(client.call<GetWords>({ref_of(session)}).words.size());
  if (session.usage.input_tokens > 0 || session.epoch > 0)
    outline.requests = std::max(outline.requests, 1);
  const std::vector<Injection> replay = client.call<PreviewReplay>({ref_of(session)}).injections;
  outline.has_calls =
      outline.has_calls || std::ranges::count(replay, Kind::task, &Injection::kind) > 0;
  return outline;
}

}  // namespace

std::vector<PastSession> sessions_with_work(Client& client, const std::string& directory) {
  constexpr std::size_t most_offered = 9;
  constexpr std::size_t most_read = 200;
  constexpr Timestamp one_day = Timestamp{24} * 3600 * 1000;
  std::vector<PastSession> all = sessions_in_project(client, directory);
  std::vector<std::pair<PastSession*, Outline>> candidates;
  std::optional<Timestamp> recent;  // From a day before the latest main session on.
  for (PastSession& each : all) {
    if (candidates.size() >= (each.updated < recent ? most_offered : most_read)) break;
    Outline outline = outline_of(client, each);
    if (outline.requests == 0 && !outline.has_calls) continue;
    if (!each.is_followed) each.title = outline.title;
    if (!recent && outline.is_main()) recent = each.updated - one_day;
    candidates.emplace_back(&each, std::move(outline));
  }
  std::ranges::stable_sort(candidates, std::greater(), [&](const auto& candidate) {
    const auto& [session, outline] = candidate;
    const bool is_recent = session->updated >= recent;
    return std::tuple(outline.is_main(), is_recent, is_recent && outline.has_work(),
                      is_recent && session->directory == directory);
  });
  std::vector<PastSession> likeliest;
  for (const auto& [session, outline] : candidates) {
    if (likeliest.size() < most_offered) likeliest.push_back(*session);
  }
  return likeliest.empty() ? std::vector{all.front()} : likeliest;
}

void read_title(PastSession& session) {
  if (!session.is_followed && !session.title) session.title = outline_in_record(session).title;
}

}  // namespace reprise
