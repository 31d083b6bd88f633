#include "daemon/session/planner.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "daemon/session/catalog_text.hpp"
#include "daemon/session/payload.hpp"
#include "proto/names.hpp"
#include "proto/utf8.hpp"

namespace reprise {
namespace {

constexpr std::string_view bootstrap_skill = "using-superpowers";

bool may_be_offered(const Session& session, const Skill& skill) {
  return (session.trusted || !skill.in_project) &&
         !matches_rules(session.denied_skills, skill.name());
}

std::int64_t budget_of(const Session& session, const Surroundings& surroundings) {
  const std::int64_t budget = session.replay_budget(surroundings.settings.replay);
  const std::optional<Cap>& cap = surroundings.profile.cap;
  return cap ? std::min(budget, cap->tokens_in_all) : budget;
}

/// What the adapter saw, where it can see, and otherwise what the profile expects.
bool host_lists(const Session& session, const Surroundings& surroundings, const Skill& skill) {
  if (!session.listed_skills) {
    const Skill* own = surroundings.profile.own_copy(surroundings.catalog, skill);
    return own != nullptr && own->header.well_formed && own->path.ends_with("/SKILL.md");
  }
  return std::ranges::find(*session.listed_skills, skill.name()) != session.listed_skills->end();
}

/// The skills that the catalog has yet to name. `memory` takes them as listed.
std::vector<Listing> take_unlisted(const Session& session, Memory& memory,
                                   const Surroundings& surroundings) {
  const CatalogMode mode =
      surroundings.settings.skills.catalog.value_or(surroundings.profile.catalog);
  std::vector<Listing> listings;
  if (mode == CatalogMode::off) return listings;
  for (const Skill* skill : surroundings.catalog.available()) {
    if (skill->header.one_shot || memory.listed.contains(skill->name())) continue;
    if (!may_be_offered(session, *skill)) continue;
    const bool left_to_host =
        mode != CatalogMode::full && host_lists(session, surroundings, *skill);
    if (left_to_host && mode == CatalogMode::unlisted) continue;
    memory.listed.insert(skill->name());
    listings.push_back(
        {.name = skill->name(),
         .description = left_to_host ? std::string_view() : skill->header.description,
         .file = surroundings.profile.loads_by_file ? one_line(skill->path) : std::string(),
         .in_project = skill->in_project});
  }
  return listings;
}

class Planner {
 public:
  Planner(const Session& session, Memory& memory, const Surroundings& surroundings)
      : session_(session),
        memory_(memory),
        surroundings_(surroundings),
        settings_(surroundings.settings),
        budget_(budget_of(session, surroundings)),
        room_(budget_ - memory.spent) {}

  Plan run() && {
    // The catalog's share is its own, so it is planned first though it comes later.
    plan_catalog();
    plan_pins();
    plan_bootstrap();
    plan_task();
    plan_skills();
    plan_suggestions();
    std::ranges::stable_sort(plan_.injections, {}, &Injection::kind);
    return std::move(plan_);
  }

 private:
  /// A skill that is to be restored if it fits.
  struct Candidate {
    RememberedSkill* skill = nullptr;
    Injection injection;
    std::optional<SkillCopy> on_disk;
    bool fits = false;
  };

  void plan_catalog() {
    const bool addition = !memory_.listed.empty();
    const std::vector<Listing> listings = take_unlisted(session_, memory_, surroundings_);
    if (listings.empty()) return;
    const std::int64_t share = budget_ / 4;
    CatalogText catalog = write_catalog(listings, surroundings_.profile, share, addition);
    if (catalog.shortened > 0 || catalog.missing > 0) {
      omit(Kind::catalog, std::nullopt, Reason::budget,
           fmt::format("to fit {} skills in {} tokens, {} descriptions were shortened and {} names "
                       "left out",
                       listings.size(), share, catalog.shortened, catalog.missing));
    }
    if (!catalog.text.empty()) issue(make_injection(Kind::catalog, std::move(catalog.text)));
  }

  /// They always go, and leave that much less for the rest.
  void plan_pins() {
    for (const Pin& pin : surroundings_.pins) {
      if (std::ranges::find(memory_.pins, pin.id) != memory_.pins.end()) continue;
      if (!pin.info.problem) {
        memory_.pins.push_back(pin.id);
        issue(pinned(pin.info));
      } else if (std::ranges::find(memory_.pin_problems, pin.id) == memory_.pin_problems.end()) {
        memory_.pin_problems.push_back(pin.id);
        notes_.unusable_pins.push_back(pin.info.name);
        omit(Kind::pins, pin.info.name, Reason::unusable,
             fmt::format("{}: {}", pin.info.file.value_or(""), *pin.info.problem));
      }
    }
  }

  void plan_task() {
    if (!std::exchange(memory_.task_due, false) || !settings_.replay.task_state) return;
    std::optional<Injection> record = task_record(surroundings_.task);
    if (!record) return;
    if (record->tokens > room_) return omit_for_budget(*record);
    issue(std::move(*record));
  }

  /// Each is small and comes once in an epoch, so they are outside the budget.
  void plan_suggestions() {
    if (surroundings_.prompt.empty() ||
        !settings_.skills.suggest.value_or(surroundings_.profile.suggest))
      return;
    std::vector<const Skill*> fitting;
    for (const auto& [skill, score] : surroundings_.catalog.suggest(surroundings_.prompt)) {
      const RememberedSkill* known = memory_.find_by_name(skill->name());
      const bool present = (known != nullptr && known->state == SkillState::loaded) ||
                           (memory_.bootstrap_settled && skill->name() == bootstrap_skill);
      if (present || !may_be_offered(session_, *skill) ||
          std::ranges::find(memory_.suggested, skill->name()) != memory_.suggested.end())
        continue;
      memory_.suggested.push_back(skill->name());
      fitting.push_back(skill);
    }
    if (!fitting.empty()) plan_.injections.push_back(suggestion(fitting, surroundings_.profile));
  }

  void plan_bootstrap() {
    const bool wanted = session_.superpowers.value_or(settings_.skills.superpowers);
    if (!wanted || session_.parent || memory_.bootstrap_settled) return;
    const Skill* skill = surroundings_.catalog.find_preferring_user(bootstrap_skill);
    if (skill != nullptr && !may_be_offered(session_, *skill)) return;
    const std::optional<SkillCopy> copy =
        skill != nullptr ? surroundings_.read_skill(skill->path) : std::nullopt;
    if (!copy) {
      return omit(Kind::bootstrap, std::string(bootstrap_skill), Reason::not_found,
                  "Superpowers mode is on, but there is no such skill");
    }

    memory_.bootstrap_settled = true;
    // The session may also have it as an ordinary skill. Either way it comes once.
    RememberedSkill* same = memory_.find_by_path(copy->path);
    if (same != nullptr && same->state == SkillState::loaded) return;
    Injection injection = bootstrap(*copy, surroundings_.profile);
    if (injection.tokens > room_) {
      notes_.over_budget.push_back(loadable_name(*copy, surroundings_.profile));
      return omit_for_budget(injection);
    }
    issue(std::move(injection));
    if (same != nullptr && same->state == SkillState::due) same->state = SkillState::loaded;
  }

  void plan_skills() {
    std::vector<Candidate> candidates = gather_candidates();
    choose(candidates);
    std::optional<Injection> told = notice_about(candidates);
    for (Candidate& candidate : candidates) {
      if (candidate.fits) {
        candidate.skill->state = SkillState::loaded;
        issue(std::move(candidate.injection));
      } else {
        omit_for_budget(candidate.injection);
      }
    }
    if (told) issue(std::move(*told));
  }

  /// The due skills that may come back: those in `replay.always`, then the rest; newest first.
  std::vector<Candidate> gather_candidates() {
    std::vector<Candidate> candidates;
    for (RememberedSkill& skill : std::views::reverse(memory_.skills)) {
      if (skill.state != SkillState::due) continue;
      const SkillCopy& copy = skill.copy;
      if (matches_rules(session_.denied_skills, copy.name)) {
        // It stays due, since the session may switch to an agent that allows it.
        omit(Kind::skill, copy.name, Reason::excluded, "the host's permissions deny it");
        continue;
      }
      skill.state = SkillState::left_out;
      if (const std::optional<std::string> cause = exclusion(copy.name)) {
        omit(Kind::skill, copy.name, Reason::excluded, *cause);
      } else if (copy.one_shot && !always(copy.name)) {
        notes_.one_shot.push_back(copy.name);
        omit(Kind::skill, copy.name, Reason::one_shot, "it has disable-model-invocation: true");
      } else {
        candidates.push_back(
            {.skill = &skill,
             .injection = restored_skill(copy, surroundings_.profile, skill.from_host),
             .on_disk = surroundings_.read_skill(copy.path)});
      }
    }
    std::ranges::stable_partition(
        candidates, [&](const Candidate& candidate) { return always(candidate.skill->copy.name); });
    return candidates;
  }

  /// Marks those that fit. The notice counts too, and it grows with each skill left out, so the
  /// room held back for it grows until it is enough.
  void choose(std::vector<Candidate>& candidates) const {
    for (std::int64_t held_back = 0;;) {
      std::int64_t room = room_ - held_back;
      for (Candidate& candidate : candidates) {
        candidate.fits = candidate.injection.tokens <= room;
        if (candidate.fits) room -= candidate.injection.tokens;
      }
      const std::optional<Injection> told = notice_about(candidates);
      if (!told || told->tokens <= held_back + std::max<std::int64_t>(room, 0)) return;
      held_back = told->tokens;
    }
  }

  [[nodiscard]] std::optional<Injection> notice_about(
      const std::vector<Candidate>& candidates) const {
    Notes notes = notes_;
    for (const Candidate& candidate : candidates) {
      const SkillCopy& copy = candidate.skill->copy;
      if (!candidate.fits) {
        notes.over_budget.push_back(loadable_name(copy, surroundings_.profile));
      } else if (!candidate.on_disk) {
        notes.gone.push_back(copy.name);
      } else if (candidate.on_disk->body != copy.body) {
        notes.changed.push_back(copy.name);
      }
    }
    return notice(notes, surroundings_.profile);
  }

  [[nodiscard]] std::optional<std::string> exclusion(const std::string& name) const {
    if (!settings_.replay.restore_skills) return "replay.restore_skills is false";
    if (matches_any(settings_.replay.never, name)) return "it is in replay.never";
    if (matches_any(settings_.skills.exclude, name)) return "it is in skills.exclude";
    return std::nullopt;
  }

  [[nodiscard]] bool always(const std::string& name) const {
    return matches_any(settings_.replay.always, name);
  }

  void issue(Injection injection) {
    room_ -= injection.tokens;
    memory_.spent += injection.tokens;
    plan_.injections.push_back(std::move(injection));
  }

  void omit(Kind kind, std::optional<std::string> name, Reason reason, std::string detail) {
    plan_.omitted.push_back({kind, std::move(name), reason, std::move(detail)});
  }

  void omit_for_budget(const Injection& injection) {
    omit(injection.kind, injection.name, Reason::budget,
         fmt::format("its {} tokens did not fit in the budget of {}", injection.tokens, budget_));
  }

  const Session& session_;
  Memory& memory_;
  const Surroundings& surroundings_;
  const Settings& settings_;
  std::int64_t budget_;
  std::int64_t room_;
  Plan plan_;
  Notes notes_;  ///< What the model must be told, whichever skills fit.
};

}  // namespace

Plan plan_replay(const Session& session, Memory& memory, const Surroundings& surroundings) {
  return Planner(session, memory, surroundings).run();
}

void assume_listed(const Session& session, Memory& memory, const Surroundings& surroundings) {
  take_unlisted(session, memory, surroundings);
}

}  // namespace reprise
