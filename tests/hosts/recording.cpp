#include "tests/hosts/recording.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "proto/event_methods.hpp"
#include "tests/hosts/memory_files.hpp"

namespace reprise {
namespace {

/// Keeps each session's bookmark, and takes notes of all else.
class NotingDaemon final : public Daemon {
 public:
  Replay hand_off(const SessionRef& session, const std::string& key,
                  std::string_view summary) override {
    return report<ReportCompacted>(
               {.session = session, .key = key, .handoff = std::string(summary)})
        .value_or(Replay());
  }

  Replay summarize(const SessionRef& session, const std::string& key,
                   const Summarizer& /*summarizer*/, const Conversation& conversation) override {
    return hand_off(session, key, conversation.text);
  }

  bool pause(std::chrono::milliseconds /*time*/) override { return false; }
  void expect_payload() override {}
  [[nodiscard]] bool has_time_to_spare() const override { return true; }
  [[nodiscard]] bool is_answering() const override { return true; }
  [[nodiscard]] std::string last_failure() const override { return {}; }

  std::string event;
  std::vector<ReportedFact> facts;

 private:
  std::optional<json::value> send_fact(std::string_view method, json::value params,
                                       const Delivery& delivery) override {
    const auto ref = decode<SessionRef>(member(params, "session"));
    SessionInfo& session =
        sessions_.try_emplace(ref.id, SessionInfo{.directory = ref.directory.value_or("")})
            .first->second;
    if (ref.bookmark) session.bookmark = ref.bookmark;
    if (const json::value& cursor = member(params, "to"); !cursor.is_null()) {
      REQUIRE(member(params, "from") == session.bookmark.value_or(nullptr));
      session.bookmark = cursor;
    }
    if (method == ReportEvents::method) session.setup_complete = true;
    if (method == ReportMessage::method) session.setup_complete = true;

    const json::value fields = encode(delivery);
    params.as_object().insert(fields.as_object().begin(), fields.as_object().end());
    facts.push_back({event, std::string(method), std::move(params)});
    if (method == ReportEvents::method && member(facts.back().params, "take") == "guidance")
      return encode(ReportEvents::Result{{}, {}, "GUIDANCE"});
    if (method == ReportUsage::method) return encode(ReportUsage::Result());
    return encode(Replay{.injections = {{.text = "PAYLOAD"}}});
  }

  json::value send_query(std::string_view method, const json::value& params) override {
    if (method == GetSummarizer::method) return encode(Summarizer{.prompt = "PROMPT"});
    const auto session = sessions_.find(std::string(text_of(member(params, "session", "id"))));
    if (method == GetCursor::method) {
      if (session == sessions_.end()) return encode(GetCursor::Result());
      const SessionInfo& known = session->second;
      return encode(GetCursor::Result{known.bookmark, known.directory, 0, known.setup_complete});
    }
    if (session == sessions_.end()) throw RpcError(ErrorCode::unknown_session, "no such session");
    return encode(session->second);
  }

  std::map<std::string, SessionInfo> sessions_;
};

HookEvent event_of(const json::value& step) {
  const json::value& input = member(step, "input");
  return {
      .name = text_of(member(step, "name")),
      .part = decode<std::optional<std::int64_t>>(member(step, "part")),
      .input = input.is_string() ? std::string(text_of(input)) : serialize_json(input),
      .variables = [&step](const char* name) { return optional_text(member(step, "env", name)); },
      .directory = "/sandbox/home/project",
      .time = member(step, "time").as_int64()};
}

}  // namespace

std::vector<ReportedFact> Playback::of(std::string_view method) const {
  std::vector<ReportedFact> chosen = facts;
  std::erase_if(chosen, [&](const ReportedFact& fact) { return fact.method != method; });
  return chosen;
}

std::vector<std::string> Playback::values(std::string_view method, const char* field) const {
  std::vector<std::string> found;
  for (const ReportedFact& fact : of(method)) {
    boost::system::error_code error;
    const json::value* value = fact.params.find_pointer(field, error);
    if (value == nullptr) continue;
    found.push_back(fact.event + " " + optional_text(*value).value_or(serialize_json(*value)));
  }
  return found;
}

std::vector<std::string> Playback::events(std::string_view type, const char* field) const {
  std::vector<std::string> found;
  for (const ReportedFact& fact : of(ReportEvents::method)) {
    for (const json::value& each : elements_of(member(fact.params, "events"))) {
      boost::system::error_code error;
      const json::value* value = each.find_pointer(field, error);
      if (text_of(member(each, "type")) != type || value == nullptr) continue;
      found.push_back(
          fmt::format("{}{}{}", member(each, "from_hook") == true ? fact.event + " " : "",
                      optional_text(*value).value_or(serialize_json(*value)),
                      member(fact.params, "session", "parent").is_null() ? "" : " in a subagent"));
    }
  }
  return found;
}

std::vector<std::int64_t> Playback::requests() const {
  std::vector<json::value> keys;
  std::vector<std::int64_t> tokens;
  const auto add = [&](const json::value& request) {
    const json::value& key = member(request, "key");
    const auto place = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
    if (place == keys.size()) keys.push_back(key);
    tokens.resize(keys.size());
    tokens[place] = member(request, "input_tokens").as_int64();
  };
  for (const ReportedFact& fact : facts) {
    if (fact.method == ReportUsage::method) add(fact.params);
    for (const json::value& request : elements_of(member(fact.params, "requests"))) add(request);
    for (const json::value& each : elements_of(member(fact.params, "events"))) {
      if (const json::value& input = member(each, "request", "input_tokens"); !input.is_null())
        add(json::object{{"key", member(each, "id")}, {"input_tokens", input}});
    }
  }
  return tokens;
}

Playback play_recording(const Adapter& adapter) {
  const std::string recording = read_file(
      fmt::format("{}/tests/hosts/{}/session.jsonl", REPRISE_SOURCE, adapter.profile->name),
      max_message_size);
  MemoryFiles files;
  NotingDaemon daemon;
  Playback playback;
  for (std::string_view rest = recording; !rest.empty();) {
    const json::value step = parse_json(take_line(rest));
    if (const std::optional<std::string> file = optional_text(member(step, "file"))) {
      std::string& text = files.texts[*file];
      if (member(step, "text").is_string()) text = text_of(member(step, "text"));
      if (!member(step, "row").is_null()) text += serialize_json(member(step, "row")) + '\n';
      continue;
    }
    const HookEvent event = event_of(step);
    daemon.event =
        optional_text(member(step, "input", "hook_event_name")).value_or(std::string(event.name));
    const Output output = adapter.run({event, files, daemon});
    if (!output.text.empty()) playback.outputs.emplace_back(daemon.event, output.text);
  }
  playback.facts = std::move(daemon.facts);
  return playback;
}

}  // namespace reprise
