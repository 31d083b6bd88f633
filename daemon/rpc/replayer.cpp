#include "daemon/rpc/replayer.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "daemon/session/host_restores.hpp"
#include "daemon/session/parts.hpp"
#include "daemon/session/payload.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/memories.hpp"

namespace reprise {

Replay empty_replay(const Session& session, bool repeat) {
  return {.epoch = session.epoch, .repeat = repeat, .model = session.model, .agent = session.agent};
}

std::vector<Omission> keep_skills(Memory& memory, const Workspace& workspace,
                                  std::span<const ContextItem> kept) {
  std::vector<Omission> omitted;
  for (const ContextItem& item : kept) {
    if (item.kind.value_or(Kind::skill) != Kind::skill) continue;
    RememberedSkill* skill = workspace.recall(memory, item);
    if (skill == nullptr) {
      // Its load was never reported, but the host has it.
      std::optional<SkillCopy> copy = workspace.read(item);
      if (!copy) continue;
      skill = memory.find_by_path(copy->path);
      if (skill == nullptr)
        skill = &memory.skills.emplace_back(RememberedSkill{std::move(*copy), SkillState::due});
    }
    if (skill->state == SkillState::unloaded || skill->state == SkillState::loaded) continue;
    skill->state = SkillState::loaded;
    skill->from_host = skill->copy.body.size();
    omitted.push_back({.name = skill->copy.name,
                       .reason = Reason::host_keeps,
                       .detail = "it is still in the host's context"});
  }
  return omitted;
}

std::vector<Omission> Replayer::settle(Fact& fact, Memory& memory, const Workspace& workspace,
                                       std::string_view prompt) {
  return plan(fact.session, fact.key, memory, workspace, false, prompt);
}

void Replayer::replan_if_outdated(Session& session, Memory& memory, const Workspace& workspace) {
  using store::InjectionState;
  if (!store::planned_for_other_conditions(db_, session) ||
      !store::injections_in(db_, session, InjectionState::issued).empty()) {
    return;
  }
  const Memory planned = memory;
  memory.clear_context();
  std::set<std::string> withdrawn;
  for (const Injection& injection : store::injections_in(db_, session, InjectionState::owed)) {
    if (injection.kind == Kind::handoff) {
      memory.spent += injection.tokens;
      continue;
    }
    if (injection.name) withdrawn.insert(*injection.name);
    store::set_state(db_, injection, InjectionState::dropped);
  }
  // What the host kept, or has loaded since, is still there.
  for (std::size_t i = 0; i < planned.skills.size(); ++i) {
    const RememberedSkill& was = planned.skills[i];
    memory.skills[i].from_host = was.from_host;
    if (was.state == SkillState::loaded && !withdrawn.contains(was.copy.name)) {
      memory.skills[i].state = was.state;
    }
  }

  std::vector<Omission> omitted = store::current_omissions(db_, session);
  std::erase_if(omitted, [](const Omission& each) { return each.reason != Reason::host_keeps; });
  std::ranges::move(plan(session, session.compaction_key, memory, workspace, true),
                    std::back_inserter(omitted));
  store::replace_omissions(db_, session, omitted);
}

std::vector<Omission> Replayer::compact(Fact& fact, const std::optional<std::string>& key,
                                        Memory& memory, const Workspace& workspace,
                                        Compaction record) {
  record.time = fact.time;
  record.tokens_before = fact.session.usage.context_tokens;
  const Usage replaced = fact.session.usage;
  const Checkpoint checkpoint = checkpoint_of(fact.session, store::load_memory(db_, fact.session));
  fact.session.begin_epoch(key);
  if (record.summary) {
    Injection opening = handoff(*record.summary, replaced);
    opening.anchor = key;
    memory.spent += opening.tokens;
    store::add_injection(db_, fact.session, opening, true);
  }
  const auto omitted = std::back_inserter(record.omitted);
  std::ranges::move(foresee_host_restores(memory, workspace.profile()), omitted);
  std::ranges::move(plan(fact.session, key, memory, workspace, true), omitted);
  store::add_compaction(db_, fact.session, record);
  store::save_checkpoint(db_, fact.session, checkpoint);
  if (record.summary) store::set_latest_summary(db_, fact.session, *record.summary);
  return std::move(record.omitted);
}

Replay Replayer::hand_over(const Fact& fact, std::vector<Omission> omitted) {
  Replay replay = empty_replay(fact.session, fact.repeat);
  if (!omitted.empty()) {
    replay.omitted = std::move(omitted);
  } else if (store::opening_is_owed(db_, fact.session)) {
    replay.omitted = store::current_omissions(db_, fact.session);
  }
  replay.injections = store::injections_in(db_, fact.session, store::InjectionState::owed);
  if ((fact.part || fact.next_part) && !replay.injections.empty()) {
    const auto part_of = [](const Injection& injection) { return injection.part.value_or(1); };
    const std::int64_t wanted = fact.part.value_or(part_of(replay.injections.front()));
    std::erase_if(replay.injections,
                  [&](const Injection& each) { return part_of(each) != wanted; });
  }
  std::ranges::stable_sort(replay.injections, {}, &Injection::kind);
  for (Injection& injection : replay.injections) {
    if (fact.key && fact.deliver) injection.anchor = fact.key;
    store::set_state(db_, injection, store::InjectionState::issued, fact.call);
  }
  return replay;
}

std::vector<Omission> Replayer::plan(Session& session, const std::optional<std::string>& anchor,
                                     Memory& memory, const Workspace& workspace, bool opening,
                                     std::string_view prompt) {
  Surroundings surroundings = workspace.surroundings(db_, session);
  surroundings.prompt = prompt;
  Plan plan = plan_replay(session, memory, surroundings);
  if (const std::optional<Cap>& cap = workspace.profile().cap; cap && !plan.injections.empty()) {
    plan.injections =
        split_into_parts(plan.injections, cap->characters, store::next_part_number(db_, session));
  }
  for (Injection& injection : plan.injections) {
    injection.anchor = anchor;
    store::add_injection(db_, session, injection, opening);
  }
  session.setup_complete = true;
  return std::move(plan.omitted);
}

}  // namespace reprise
