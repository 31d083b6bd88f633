#include "daemon/session/session.hpp"

#include <algorithm>
#include <utility>

#include "proto/json.hpp"

namespace reprise {

void Session::update_from(const SessionRef& ref) {
  if (ref.parent) parent = ref.parent;
  if (ref.model) model = ref.model;
  if (ref.agent) agent = ref.agent;
  if (ref.context_window) context_window = ref.context_window;
  if (context_window == 0) context_window.reset();
  if (ref.superpowers) superpowers = ref.superpowers;
  if (ref.denied_skills) denied_skills = *ref.denied_skills;
  if (ref.listed_skills) listed_skills = ref.listed_skills;
  trusted = ref.trusted.value_or(trusted);
  if (ref.attended) attended = ref.attended;
  if (ref.bookmark) bookmark = ref.bookmark;
  if (ref.setup) setup = *ref.setup;
  if (ref.recall_tool) recall_tool = *ref.recall_tool;
  if (ref.compacts_at) compacts_at = ref.compacts_at;
  if (compacts_at == 0) compacts_at.reset();
}

std::optional<std::string> Session::model_id() const {
  if (!model) return std::nullopt;
  for (const json::value* each : {&*model, &member(*model, "modelID"), &member(*model, "id")}) {
    if (each->is_string()) return std::string(each->get_string());
  }
  return std::nullopt;
}

void Session::begin_compacting(Timestamp now) {
  compacting_since = now;
  active_since_compaction = true;
}

void Session::begin_epoch(std::optional<std::string> key) {
  ++epoch;
  compaction_key = std::move(key);
  compacting_since.reset();
  asked_to_compact = false;
  failure.reset();
  failures_in_a_row = 0;
  active_since_compaction = false;
  usage.context_tokens.reset();
}

void Session::fail_compaction(FailedCompaction why) {
  compacting_since.reset();
  asked_to_compact = false;
  failure = std::move(why);
  ++failures_in_a_row;
}

std::int64_t Session::replay_budget(const ReplaySettings& settings) const {
  if (!context_window) return settings.budget_tokens;
  return std::min(settings.budget_tokens, *context_window / 5);
}

}  // namespace reprise
