#include "daemon/tracker/tracker.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/utf8.hpp"
#include "daemon/tracker/questions.hpp"
#include "proto/tags.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_open_calls = 64;

UserWords words_of(const Event& event, const event::UserMessage& message, Timestamp position) {
  return {.text = message.text,
          .id = event.id,
          .at = position,
          .fingerprint = message.fingerprint,
          .joins_turn = message.joins_turn,
          .fidelity = message.fidelity,
          .unless_blocked = message.unless_blocked};
}

ContextItem item_of(const event::Instructions& loaded) {
  ContextItem item{.name = loaded.name,
                   .path = loaded.path,
                   .text = loaded.text,
                   .cut_after = loaded.cut_after,
                   .host_restores = loaded.restored,
                   .seen_as = loaded.channel,
                   .files = loaded.files,
                   .host_lead = loaded.copy_offset};
  if (loaded.cut_after)
    item.cut_at = loaded.copy_offset.value_or(0) + utf16_length(loaded.text.value_or(""));
  return item;
}

Command command_of(const event::JobChanged& news) {
  return {.failed = news.exit ? std::optional(news.exit != 0) : news.failed,
          .exit = news.exit,
          .error = news.output,
          .job = news.job,
          .state = news.state};
}

/// A job stays among the open calls under this id, since its verdict comes only with its end.
std::string id_of_job(const std::string& job) {
  return "job " + job;
}

std::optional<Script> script_of_job(std::vector<OpenCall>& calls, const std::string& job) {
  const std::string id = id_of_job(job);
  std::optional<Script> script;
  for (const OpenCall& call : calls) {
    if (call.id == id) script = call.script;
  }
  std::erase_if(calls, [&](const OpenCall& call) { return call.id == id; });
  return script;
}

/// What a script's own call has read can show only in the output of the script, which is still
/// open.
void pass_on_files(const std::vector<std::string>& files, std::vector<OpenCall>& open_calls) {
  constexpr std::size_t most_named = 48;
  for (OpenCall& call : open_calls) {
    if (call.script || call.read) continue;
    std::vector<std::string>& named =
        call.skill_files ? *call.skill_files : call.skill_files.emplace();
    for (const std::string& file : files) add_once(named, file);
    keep_last(named, most_named);
  }
}

/// By the text that follows the `<` at the start of a line.
std::optional<ContextItem> payload_opened_by(std::string_view rest) {
  static constexpr auto kinds = std::to_array<std::pair<std::string_view, Kind>>({
      {tag::pin, Kind::pins},
      {tag::note, Kind::pins},
      {tag::bootstrap, Kind::bootstrap},
      {tag::catalog, Kind::catalog},
      {tag::continuation, Kind::continuation},
      {tag::skill, Kind::skill},
      {tag::plan, Kind::plan},
      {tag::words, Kind::words},
      {tag::task, Kind::task},
      {tag::suggestion, Kind::suggestion},
      {tag::notice, Kind::notice},
  });
  const std::string_view word = rest.substr(0, rest.find_first_of(" >"));
  const auto* known = std::ranges::find(kinds, word, &std::pair<std::string_view, Kind>::first);
  if (known == kinds.end()) return std::nullopt;
  ContextItem item{.kind = known->second, .seen_as = Channel::skill};
  if (item.kind != Kind::skill && item.kind != Kind::pins) return item;
  constexpr std::string_view name_lead = " name=\"";
  rest.remove_prefix(word.size());
  if (!rest.starts_with(name_lead)) return std::nullopt;
  rest.remove_prefix(name_lead.size());
  item.name = rest.substr(0, rest.find('"'));
  return item;
}

}  // namespace

Timestamp Tracker::position_of(const Event& event, Timestamp now) {
  const Timestamp usual = event.as<event::Mark>() != nullptr ? 0 : now;
  const Timestamp time = std::max(state_.last_row + 1, std::min(now, event.at.value_or(usual)));
  if (!event.from_hook) return state_.last_row = time;
  return state_.last_hook = std::max(state_.last_hook + 1, time);
}

Observations Tracker::track(const Event& event, Timestamp position) {
  Observations seen;
  seen.message = message_in(event, position);
  follow_turn(event, position, seen);
  ReportActivity::Params& activity = seen.news.activity;
  if (const auto* accepted = event.as<event::PromptAccepted>()) {
    activity.turn_began = accepted->turn;
  } else if (event.as<event::TurnEnded>() != nullptr) {
    activity.turn_ended = position;
  } else if (const auto* call = event.as<event::ToolCall>()) {
    note_call(event, *call);
  } else if (const auto* result = event.as<event::ToolResult>()) {
    note_result(event, *result, seen);
  } else if (const auto* attached = event.as<event::Attachment>()) {
    const event::ToolCall origin{.arguments = json::value(attached->origin.value_or("")),
                                 .directory = attached->directory};
    seen.text = output_to_search(attached->text, open_call(origin, profile_, folders_).skill_files);
  } else if (const auto* loaded = event.as<event::Instructions>()) {
    seen.text = item_of(*loaded);
  } else if (const auto* job = event.as<event::JobChanged>()) {
    activity.commands = {command_of(*job)};
    if (job->exit || job->failed) seen.news.script = script_of_job(state_.calls, job->job);
  } else if (const auto* run = event.as<event::SubagentChanged>()) {
    if (!run->subagent.id.empty()) activity.subagents = {run->subagent};
  } else if (const auto* list = event.as<event::TodosChanged>()) {
    activity.todos = list->todos;
  }
  if (seen.text) seen.text->at = position;
  return seen;
}

void Tracker::forget_turn() {
  state_.calls.clear();
  state_.stage = TurnStage::over;
  state_.closing_words.clear();
  last_message_.clear();
}

void Tracker::finish() {
  if (!last_message_.empty())
    state_.closing_words = closing_words(std::exchange(last_message_, {}));
}

std::optional<ReportedMessage> Tracker::message_in(const Event& event, Timestamp position) {
  if (const auto* message = event.as<event::UserMessage>()) {
    finish();
    return ReportedMessage{
        .words = words_of(event, *message, position),
        .about = answered_by(message->text, std::exchange(state_.closing_words, {}))};
  }
  if (const auto* plan = event.as<event::PlanApproved>()) {
    UserWords words = words_of(event, {.text = plan->text, .joins_turn = true}, position);
    if (words.id) words.id->insert(0, "plan ");
    return ReportedMessage{std::move(words), MessageForm::plan};
  }
  const auto* decided = event.as<event::UserDecision>();
  if (decided == nullptr) return std::nullopt;
  ReportedMessage message{words_of(event, {.text = decided->text, .joins_turn = true}, position),
                          decode<MessageForm>(encode(decided->decision))};
  if (decided->question) message.about = closing_words(*decided->question);
  for (const auto* calls : {&state_.calls, &hook_calls_}) {
    const auto call = std::ranges::find(*calls, decided->call, &OpenCall::id);
    if (!message.about && call != calls->end()) message.about = call->title;
  }
  return message;
}

/// A hook may run before the rows that precede it are written, so only rows show a turn's stage.
void Tracker::follow_turn(const Event& event, Timestamp position, Observations& seen) {
  const auto* ended = event.as<event::TurnEnded>();
  if (ended != nullptr && (!event.from_hook || ended->by > event::EndedBy::model))
    return end_turn(ended->by, seen);
  if (event.from_hook) return;
  if (const auto* message = event.as<event::UserMessage>();
      message != nullptr && message->joins_turn != true) {
    end_turn(std::nullopt, seen);
    state_.stage = TurnStage::prompted;
    state_.turn_began = position;
  } else if (const auto* said = event.as<event::ModelMessage>()) {
    last_message_ = said->text;
    if (!is_blank(said->text)) seen.answer = {state_.turn_began, position, said->text};
    if (state_.stage != TurnStage::over) state_.stage = TurnStage::speaking;
  } else if (event.as<event::ToolCall>() != nullptr) {
    last_message_.clear();
    state_.closing_words.clear();
    state_.turn_has_calls = true;
    if (state_.stage != TurnStage::over) state_.stage = TurnStage::working;
  }
}

void Tracker::end_turn(std::optional<event::EndedBy> by, Observations& seen) {
  const TurnStage stage = std::exchange(state_.stage, TurnStage::over);
  seen.ending_follows_work = std::exchange(state_.turn_has_calls, false);
  if (by == event::EndedBy::user) {
    seen.ending = TurnEnding::stopped;
  } else if (by == event::EndedBy::error || (!by && stage == TurnStage::working)) {
    seen.ending = TurnEnding::unfinished;
  } else if (stage != TurnStage::over && (by || stage == TurnStage::speaking)) {
    seen.ending = TurnEnding::answered;
  }
}

void Tracker::note_call(const Event& event, const event::ToolCall& call) {
  std::vector<OpenCall>& calls = event.from_hook ? hook_calls_ : state_.calls;
  OpenCall open = open_call(call, profile_, folders_);
  open.id = event.id.value_or("");
  std::erase_if(calls, [&](const OpenCall& each) { return each.id == open.id; });
  calls.push_back(std::move(open));
  keep_last(calls, most_open_calls);
}

void Tracker::note_result(const Event& event, const event::ToolResult& result, Observations& seen) {
  std::vector<OpenCall>& calls = event.from_hook ? hook_calls_ : state_.calls;
  OpenCall call;
  if (const auto open = std::ranges::find(calls, event.id.value_or(""), &OpenCall::id);
      open != calls.end()) {
    call = std::move(*open);
    calls.erase(open);
  }
  if (result.unseen != true && call.echoes_edit != true)
    seen.text = output_to_search(result.text, call.skill_files);
  if (result.unseen == true && call.skill_files) pass_on_files(*call.skill_files, state_.calls);
  if (result.job && call.script && !event.from_hook)
    calls.push_back({.id = id_of_job(*result.job), .script = call.script});
  seen.news = effects_of(std::move(call), result);
  seen.news.is_provisional = event.from_hook;
}

std::vector<ContextItem> Tracker::held_by(const Events& kept) const {
  TrackerState scratch;
  Tracker tracker(scratch, profile_, folders_);
  std::vector<ContextItem> items;
  const auto hold_output = [&items](const std::optional<std::string>& id) {
    if (id) items.push_back({.name = id, .kind = Kind::task});
  };
  for (const Event& each : kept) {
    Observations seen = tracker.track(each, 0);
    if (seen.text) items.push_back(std::move(*seen.text));
    if (seen.message) {
      const UserWords& words = seen.message->words;
      items.push_back({.name = words.fingerprint, .kind = Kind::words});
      if (!words.fingerprint && !words.text.empty()) items.back().name = short_digest(words.text);
    }
    if (const auto* result = each.as<event::ToolResult>(); result != nullptr && !result->unseen)
      hold_output(each.id);
    if (const auto* run = each.as<event::SubagentChanged>();
        run != nullptr && run->subagent.conclusion)
      hold_output(run->subagent.id);
    const auto* injected = each.as<event::Injected>();
    for (ContextItem& payload : payloads_in(injected != nullptr ? injected->text : "")) {
      // An earlier replay has the words and the task as they were then.
      if (payload.kind != Kind::words) items.push_back(std::move(payload));
    }
  }
  return items;
}

std::vector<ContextItem> payloads_in(std::string_view text) {
  std::vector<ContextItem> items;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (auto item = line.starts_with('<') ? payload_opened_by(line.substr(1)) : std::nullopt)
      items.push_back(std::move(*item));
  }
  return items;
}

}  // namespace reprise
