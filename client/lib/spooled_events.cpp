#include "client/lib/spooled_events.hpp"

#include <utility>

#include "base/secrets/mask.hpp"
#include "proto/event_methods.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

void mask_strings(json::value& value, bool is_command) {
  if (value.is_string())
    value = is_command ? mask_command(text_of(value)) : mask_text(text_of(value));
  if (json::array* elements = value.if_array()) {
    for (json::value& each : *elements) mask_strings(each, is_command);
  } else if (json::object* members = value.if_object()) {
    for (auto& each : *members) mask_strings(each.value(), each.key() == "command");
  }
}

/// False if nothing of it may be written.
bool redact(event::Any& what) {
  if (auto* message = std::get_if<event::UserMessage>(&what)) {
    message->text = redact_for_storage(UserWords{std::move(message->text)}).text;
    return !message->unless_blocked;
  }
  if (auto* call = std::get_if<event::ToolCall>(&what)) {
    mask_strings(call->arguments, false);
  } else if (auto* result = std::get_if<event::ToolResult>(&what)) {
    const bool failed = result->exit > 0 || result->end == event::CallEnd::failed;
    result->text = redact_for_storage(Command{.failed = failed, .error = std::move(result->text)})
                       .error.value_or("");
    result->unseen = true;
    // Without its output, a command that has succeeded says nothing of its checks.
    if (!failed && result->end != event::CallEnd::not_run)
      *result = {.job = result->job, .todo = result->todo, .unseen = true};
  } else if (auto* loaded = std::get_if<event::Instructions>(&what)) {
    if (loaded->text) loaded->text = mask_text(*loaded->text);
  } else if (auto* run = std::get_if<event::SubagentChanged>(&what)) {
    run->subagent = redact_for_storage(std::move(run->subagent));
  } else if (auto* prompt = std::get_if<event::PromptSubmitted>(&what)) {
    prompt->text.reset();
  } else if (auto* ended = std::get_if<event::CompactionEnded>(&what)) {
    std::erase_if(ended->kept, [](Event& each) { return !redact(each.what); });
  } else {
    return std::visit(
        []<class What>(const What&) {
          return boost::mp11::mp_contains<
              boost::mp11::mp_list<event::SessionDescribed, event::PromptAccepted,
                                   event::Summarized, event::Usage, event::TurnEnded,
                                   event::CompactionBegan, event::CompactionFailed, event::Rewound,
                                   event::Forked, event::Resumed, event::CallClaimed>,
              What>::value;
        },
        what);
  }
  return true;
}

}  // namespace

bool reduce_events_for_spool(json::object& params) {
  auto events = decode<Events>(params["events"]);
  std::erase_if(events, [](Event& each) { return !each.from_hook || !redact(each.what); });
  params["events"] = encode(events);
  params.erase("from");
  params.erase("to");
  // An answer that nobody read may have carried a payload off.
  return !events.empty() || params["take"] == "owed" || params["take"] == "context";
}

}  // namespace reprise
