#include "daemon/session/reconcile.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/lists.hpp"
#include "daemon/session/markup.hpp"
#include "daemon/session/payload.hpp"
#include "proto/codec.hpp"

namespace reprise {
namespace {

bool is_on_its_way(const TrackedInjection& each) {
  return each.state == InjectionState::owed || each.state == InjectionState::issued;
}

bool carries(const TrackedInjection& each, const LoadedSkill& skill) {
  const Injection& injection = each.injection;
  return is_on_its_way(each) && is_of(injection, skill.copy) &&
         (injection.kind == Kind::skill || injection.kind == Kind::bootstrap);
}

bool is_in(const FirstRequest& request, const TrackedInjection& each) {
  return std::ranges::count(request.injections, each.injection.id) > 0;
}

void reconcile_injections(Outcome& outcome, const Observation& seen) {
  for (TrackedInjection& each : outcome.state.context.injections) {
    const auto found = seen.injections.find(each.injection.id);
    if (found == seen.injections.end()) continue;
    if (found->second) {
      each.state = InjectionState::issued;
      continue;
    }
    if (each.superseded) {
      each.state =
          InjectionState::dropped;  // Whether its skill is there is told by the later load.
      continue;
    }
    const Injection& injection = each.injection;
    add_once(outcome.missing, injection.name.value_or(std::string(name_of(injection.kind))));
    // One that a hook took after the look has been made good already.
    if (!seen.time || each.changed <= seen.time) each.state = InjectionState::owed;
  }
}

void reconcile_skill(Outcome& outcome, LoadedSkill& skill, std::size_t bytes_seen) {
  Context& context = outcome.state.context;
  SkillInContext& held = context.skills[skill.copy.path];
  const std::size_t whole = skill.copy.body.size();
  if (bytes_seen >= whole) {
    if (held.state != SkillState::loaded) {
      outcome.omitted.push_back({.name = skill.copy.name,
                                 .reason = Reason::host_keeps,
                                 .detail = "it is still in the host's context"});
    }
    held = {SkillState::loaded, whole};
    return;
  }
  const auto carries_it = [&](const TrackedInjection& each) { return carries(each, skill); };
  // An injection has the body from where the host's copy was to end, or else all of it.
  const std::size_t start_of_injection = held.from_host < whole ? held.from_host : 0;
  const std::size_t expected =
      std::ranges::any_of(context.injections, carries_it) ? start_of_injection : whole;
  if (held.state == SkillState::due) held.from_host = bytes_seen;
  if (held.state != SkillState::loaded || bytes_seen >= expected) return;

  held = {SkillState::due, bytes_seen};
  if (bytes_seen == 0) skill.host_copy = HostCopy::none;
  add_once(outcome.missing, skill.copy.name);
  // The next plan has all that the host lacks, so an end that is still owed would come twice.
  for (TrackedInjection& each : context.injections) {
    if (carries_it(each) && each.state == InjectionState::owed)
      each.state = InjectionState::dropped;
  }
}

}  // namespace

Observation observe_items(const SessionState& state, std::set<Kind> kinds,
                          std::span<const std::string> paths) {
  // These are about the past, so it does not matter whether an adapter can find them.
  constexpr std::array not_looked_for{Kind::handoff, Kind::continuation, Kind::plan,  Kind::words,
                                      Kind::task,    Kind::suggestion,   Kind::notice};
  const auto is_there = [&](const LoadedSkill& skill) {
    return std::ranges::find(paths, skill.copy.path) != paths.end();
  };
  Observation seen{.kinds = std::move(kinds)};
  for (const LoadedSkill& skill : state.work.skills)
    seen.skills[skill.copy.path] = is_there(skill) ? std::string::npos : 0;
  for (const TrackedInjection& each : state.context.injections) {
    const Injection& injection = each.injection;
    if (!is_on_its_way(each) || std::ranges::count(not_looked_for, injection.kind) > 0) continue;
    if (injection.kind != Kind::skill) {
      seen.injections[injection.id] = seen.kinds.contains(injection.kind);
    } else if (const LoadedSkill* skill = state.work.find_for(injection);
               skill != nullptr && !skill->unloaded) {
      seen.injections[injection.id] = is_there(*skill);
    }
  }
  return seen;
}

std::size_t FirstRequest::bytes_from_host(const std::string& path) const {
  std::int64_t most = 0;
  for (const Skill& skill : from_host) most = std::max(most, skill.path == path ? skill.bytes : 0);
  return static_cast<std::size_t>(most);
}

std::vector<std::int64_t> injections_within(const SessionState& state, std::string_view text) {
  std::vector<std::int64_t> ids;
  for (const TrackedInjection& each : state.context.injections) {
    if (each.state == InjectionState::issued && holds_payload(text, each.injection.text))
      ids.push_back(each.injection.id);
  }
  return ids;
}

Observation observe_first_request(const SessionState& state, const FirstRequest& request) {
  Observation seen;
  for (const TrackedInjection& each : state.context.injections) {
    if (!each.opening || !is_on_its_way(each)) continue;
    seen.injections[each.injection.id] = is_in(request, each);
  }
  for (const auto& [path, held] : state.context.skills) {
    if (held.from_host > 0 || held.state == SkillState::due)
      seen.skills[path] = request.bytes_from_host(path);
  }
  return seen;
}

std::vector<std::string> lost_skills(const SessionState& state, const FirstRequest& request) {
  std::vector<std::string> lost;
  for (const LoadedSkill& skill : state.work.skills) {
    const SkillCopy& copy = skill.copy;
    const bool is_expected = copy.observed && skill.last_given < state.session.compacted_at &&
                             !skill.unloaded && !is_barred(state.session, copy) &&
                             state.context.skill(copy.path).state != SkillState::left_out;
    const auto brought_it = [&](const TrackedInjection& each) {
      return carries(each, skill) && is_in(request, each);
    };
    const bool host_has_it = request.bytes_from_host(copy.path) >= copy.body.size();
    if (is_expected && !host_has_it && std::ranges::none_of(state.context.injections, brought_it))
      lost.push_back(copy.name);
  }
  return lost;
}

SessionState adopt_payloads(SessionState state, std::span<const ContextItem> payloads,
                            const PlanInputs& inputs) {
  for (const ContextItem& payload : payloads) {
    for (TrackedInjection& each : state.context.injections) {
      if (each.state == InjectionState::owed && is_payload(each.injection, payload))
        each.state = InjectionState::issued;
    }
    if (payload.kind == Kind::pins) {
      assume_pinned(payload.name.value_or(""), state, inputs);
    } else {
      assume_issued(payload.kind.value_or(Kind::other), state, inputs);
    }
  }
  return state;
}

Outcome reconcile(SessionState state, const Observation& seen, const PlanInputs& inputs) {
  Outcome outcome{.state = std::move(state)};
  reconcile_injections(outcome, seen);
  for (LoadedSkill& skill : outcome.state.work.skills) {
    const auto found = seen.skills.find(skill.copy.path);
    if (found != seen.skills.end() && !skill.unloaded && skill.copy.form() != Form::uncaptured)
      reconcile_skill(outcome, skill, found->second);
  }
  for (const Kind kind : seen.kinds) assume_issued(kind, outcome.state, inputs);
  for (const std::string& name : seen.pins) assume_pinned(name, outcome.state, inputs);
  std::ranges::sort(outcome.missing);
  return outcome;
}

}  // namespace reprise
