#include "daemon/rpc/sync_handler.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "daemon/rpc/checks.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/facts.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/memories.hpp"

namespace reprise {

/// The `present` parameter, sorted out.
struct SyncHandler::Presence {
  std::set<Kind> kinds;
  std::vector<ContextItem> skills;

  Presence(const std::vector<ContextItem>& items, Memory& memory) {
    for (const ContextItem& item : items) {
      Kind kind = item.kind.value_or(Kind::skill);
      // A bare word may be a kind, unless the session has a skill of that name.
      if (!item.kind && !item.path && item.name && memory.find_by_name(*item.name) == nullptr) {
        if (const Kind named = decode<Kind>(json::value(*item.name)); named != Kind::other) {
          kind = named;
        }
      }
      if (kind == Kind::skill) {
        skills.push_back(item);
      } else {
        kinds.insert(kind);
      }
    }
  }
};

namespace {

/// Makes `loaded` the session's skills. One that it knew keeps its earlier text, and stays out if
/// the user unloaded it or the planner left it out. Returns those that cannot be found.
std::vector<Omission> replace_skills(Memory& memory, const Workspace& workspace,
                                     const std::vector<ContextItem>& loaded) {
  std::vector<Omission> not_found;
  Memory replaced;
  for (const ContextItem& item : loaded) {
    const RememberedSkill* known = workspace.recall(memory, item);
    const std::optional<SkillCopy> copy = known != nullptr ? known->copy : workspace.read(item);
    if (!copy) {
      not_found.push_back({.name = item.name ? item.name : item.path,
                           .reason = Reason::not_found,
                           .detail = "the host loaded it, but no usable file was found"});
      continue;
    }
    const HostCopy had = known != nullptr ? known->host_copy : HostCopy::none;
    replaced.load(*copy, item.host_restores == true ? HostCopy::restored : had);
    const bool decided = known != nullptr && known->state != SkillState::loaded;
    replaced.skills.back().state = decided ? known->state : SkillState::due;
  }
  memory.skills = std::move(replaced.skills);
  return not_found;
}

void append(std::vector<Omission>& to, const std::vector<Omission>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace

Replay SyncHandler::sync(Fact& fact, const SyncSession::Params& params) {
  if (fact.repeat) return replayer_.hand_over(fact);
  const std::optional<std::string>& key = params.compaction_key;
  check_identifier("compaction_key", key);
  check_length("loaded", params.loaded.size());
  check_length("present", params.present.size());
  Session& session = fact.session;
  const bool same_context = key == session.compaction_key;
  const Workspace workspace = same_context ? workspaces_.of(session) : workspaces_.fresh(session);

  Memory memory = store::load_memory(db_, session);
  if (!same_context) memory.clear_context();
  std::vector<Omission> omitted = replace_skills(memory, workspace, params.loaded);
  const Presence present(params.present, memory);
  const std::vector<Omission> kept = keep_skills(memory, workspace, present.skills);
  if (present.kinds.contains(Kind::bootstrap)) memory.bootstrap_settled = true;
  if (present.kinds.contains(Kind::catalog) && memory.listed.empty()) {
    assume_listed(session, memory, workspace.surroundings(db_, session));
  }
  if (present.kinds.contains(Kind::pins) && memory.pins.empty()) {
    for (const Pin& pin : workspace.surroundings(db_, session).pins) memory.pins.push_back(pin.id);
  }

  if (!same_context && key && store::claim_key(db_, session, ReportCompacted::method, *key)) {
    append(omitted, kept);
    omitted = replayer_.compact(fact, key, memory, workspace,
                                {.omitted = omitted, .inferred = !session.compacting_since});
  } else {
    if (same_context) {
      reconcile_injections(session, memory, present);
    } else {
      // A revert, to an earlier compaction or to before any.
      const auto epoch = key ? store::find_compaction(db_, session, *key) : std::nullopt;
      store::undo_compactions_after(db_, session, epoch.value_or(0));
      session.begin_epoch(key);
    }
    append(omitted, replayer_.settle(fact, memory, workspace));
  }
  store::save_memory(db_, session, memory);
  return replayer_.hand_over(fact, std::move(omitted));
}

/// What this epoch has planned stays as it is, to the byte. It is owed again if it is not present.
void SyncHandler::reconcile_injections(const Session& session, Memory& memory,
                                       const Presence& present) {
  using store::InjectionState;
  // These are about the past, so it does not matter whether an adapter can find them.
  constexpr std::array not_looked_for{Kind::handoff, Kind::task, Kind::suggestion, Kind::notice};
  std::vector<Injection> injections = store::injections_in(db_, session, InjectionState::issued);
  for (Injection& owed : store::injections_in(db_, session, InjectionState::owed)) {
    injections.push_back(std::move(owed));
  }
  std::vector<RememberedSkill*> on_their_way;  // Marked last, as one may come in several pieces.
  for (const Injection& injection : injections) {
    if (std::ranges::find(not_looked_for, injection.kind) != not_looked_for.end()) continue;
    bool is_present = present.kinds.contains(injection.kind);
    RememberedSkill* skill = injection.name && injection.kind != Kind::pins
                                 ? memory.find_by_name(*injection.name)
                                 : nullptr;
    if (injection.kind == Kind::skill) {
      if (skill == nullptr) {
        store::set_state(db_, injection, InjectionState::dropped);
        continue;
      }
      is_present = skill->state != SkillState::due;
    }
    if (skill != nullptr && skill->state == SkillState::due) on_their_way.push_back(skill);
    store::set_state(db_, injection, is_present ? InjectionState::issued : InjectionState::owed);
  }
  for (RememberedSkill* skill : on_their_way) skill->state = SkillState::loaded;
}

}  // namespace reprise
