#include "daemon/session/planner.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "daemon/session/catalog_text.hpp"
#include "daemon/session/payload.hpp"
#include "proto/text/lines.hpp"
#include "proto/text/lists.hpp"
#include "proto/text/names.hpp"

namespace reprise {
namespace {

constexpr std::string_view bootstrap_skill = "using-superpowers";

bool may_be_offered(const Session& session, const Skill& skill) {
  return (session.trusted || !skill.in_project) &&
         !is_denied(session.denied_skills, skill.name(), skill.real_path);
}

std::int64_t budget_of(const Session& session, const PlanInputs& inputs) {
  const std::int64_t budget = session.replay_budget(inputs.settings.replay);
  const std::optional<Cap>& cap = inputs.profile.cap;
  return cap ? std::min(budget, cap->tokens_in_all) : budget;
}

/// What the adapter saw, where it can see, and otherwise what the profile expects.
bool host_lists(const Session& session, const PlanInputs& inputs, const Skill& skill) {
  if (!session.listed_skills) {
    const Skill* own = inputs.catalog.namesake_from(inputs.profile.listed_sources, skill);
    return own != nullptr && own->header.well_formed && own->path.ends_with("/SKILL.md") &&
           (inputs.profile.lists_group_folders || !own->in_group_folder);
  }
  return std::ranges::find(*session.listed_skills, skill.name()) != session.listed_skills->end();
}

/// The skills that the catalog has yet to name. `context` takes them as listed.
std::vector<Listing> take_unlisted(const Session& session, Context& context,
                                   const PlanInputs& inputs) {
  const CatalogMode mode = inputs.settings.skills.catalog.value_or(inputs.profile.catalog);
  std::vector<Listing> listings;
  if (mode == CatalogMode::off) return listings;
  for (const Skill* skill : inputs.catalog.available()) {
    if (!skill->model_may_choose() || context.listed.contains(skill->name())) continue;
    if (!may_be_offered(session, *skill)) continue;
    const bool left_to_host = mode != CatalogMode::full && host_lists(session, inputs, *skill);
    if (left_to_host && mode == CatalogMode::unlisted) continue;
    context.listed.insert(skill->name());
    listings.push_back(
        {.name = skill->name(),
         .description = left_to_host ? std::string_view() : skill->header.description,
         .file = inputs.profile.loads_by_file ? one_line(skill->path) : std::string(),
         .in_project = skill->in_project});
  }
  return listings;
}

class Planner {
 public:
  Planner(SessionState& state, const PlanInputs& inputs)
      : session_(state.session),
        work_(state.work),
        context_(state.context),
        inputs_(inputs),
        settings_(inputs.settings),
        budget_(budget_of(session_, inputs)),
        room_(budget_ - context_.spent) {}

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
  enum class FileState : std::uint8_t { same, changed, gone };

  /// A skill that is to be restored if it fits.
  struct Candidate {
    const LoadedSkill* skill = nullptr;
    Injection injection;
    FileState file = FileState::same;
    bool fits = false;
  };

  void plan_catalog() {
    const bool addition = !context_.listed.empty();
    const std::vector<Listing> listings = take_unlisted(session_, context_, inputs_);
    if (listings.empty()) return;
    const std::int64_t share = budget_ / 4;
    CatalogText catalog = write_catalog(listings, inputs_.profile, share, addition);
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
    for (const Pin& pin : inputs_.read_pins(work_.pins)) {
      if (std::ranges::find(context_.pins, pin.id) != context_.pins.end()) continue;
      if (!pin.info.problem) {
        context_.pins.push_back(pin.id);
        issue(pinned(pin.info));
      } else if (std::ranges::find(context_.pin_problems, pin.id) == context_.pin_problems.end()) {
        context_.pin_problems.push_back(pin.id);
        notes_.unusable_pins.push_back(pin.info.name);
        omit(Kind::pins, pin.info.name, Reason::unusable,
             fmt::format("{}: {}", pin.info.file.value_or(""), *pin.info.problem));
      }
    }
  }

  void plan_task() {
    if (!std::exchange(context_.task_due, false) || !settings_.replay.task_state) return;
    std::optional<Injection> record = task_record(work_.task);
    if (!record) return;
    if (record->tokens > room_) return omit_for_budget(*record);
    issue(std::move(*record));
  }

  /// Each is small and comes once in an epoch, so they are outside the budget.
  void plan_suggestions() {
    if (inputs_.prompt.empty() || !settings_.skills.suggest.value_or(inputs_.profile.suggest))
      return;
    std::vector<const Skill*> fitting;
    for (const auto& [skill, score] : inputs_.catalog.suggest(inputs_.prompt)) {
      const LoadedSkill* known = work_.find_by_name(skill->name());
      const bool present = (known != nullptr && is_in_context(*known)) ||
                           (context_.bootstrap_settled && skill->name() == bootstrap_skill);
      if (present || !may_be_offered(session_, *skill) ||
          std::ranges::find(context_.suggested, skill->name()) != context_.suggested.end())
        continue;
      context_.suggested.push_back(skill->name());
      fitting.push_back(skill);
    }
    if (!fitting.empty()) plan_.injections.push_back(suggestion(fitting, inputs_.profile));
  }

  void plan_bootstrap() {
    const bool wanted = session_.superpowers.value_or(settings_.skills.superpowers);
    if (!wanted || session_.parent || context_.bootstrap_settled) return;
    const Skill* skill = inputs_.catalog.find_preferring_user(bootstrap_skill);
    if (skill != nullptr && !may_be_offered(session_, *skill)) return;
    const std::optional<SkillCopy> copy =
        skill != nullptr ? inputs_.read_skill(skill->path) : std::nullopt;
    if (!copy) {
      return omit(Kind::bootstrap, std::string(bootstrap_skill), Reason::not_found,
                  "Superpowers mode is on, but there is no such skill");
    }

    context_.bootstrap_settled = true;
    // The session may also have it as an ordinary skill. Either way it comes once.
    const LoadedSkill* same = work_.find_by_path(copy->path);
    if (same != nullptr && is_in_context(*same)) return;
    Injection injection = bootstrap(*copy, inputs_.profile);
    if (injection.tokens > room_) {
      notes_.over_budget.push_back(loadable_name(*copy, inputs_.profile));
      return omit_for_budget(injection);
    }
    issue(std::move(injection));
    if (same != nullptr && is_due(*same)) set_state(*same, SkillState::loaded);
  }

  void plan_skills() {
    std::vector<Candidate> candidates = gather_candidates();
    choose(candidates);
    std::optional<Injection> told = notice_about(candidates);
    for (Candidate& candidate : candidates) {
      if (candidate.fits) {
        set_state(*candidate.skill, SkillState::loaded);
        issue(std::move(candidate.injection));
      } else {
        omit_for_budget(candidate.injection);
      }
    }
    if (told) issue(std::move(*told));
  }

  /// The due skills that may come back: those in `replay.always`, then the rest, then documents;
  /// newest first.
  std::vector<Candidate> gather_candidates() {
    std::vector<Candidate> candidates;
    for (const LoadedSkill& skill : std::views::reverse(work_.skills)) {
      if (!is_due(skill)) continue;
      const SkillCopy& copy = skill.copy;
      if (is_barred(session_, copy)) {
        // It stays due, since the session may switch to an agent that allows it.
        omit(Kind::skill, copy.name, Reason::excluded, "the host's permissions deny it");
        continue;
      }
      set_state(skill, SkillState::left_out);
      if (const std::optional<std::string> cause = exclusion(copy.name)) {
        omit(Kind::skill, copy.name, Reason::excluded, *cause);
      } else if (copy.form() == Form::uncaptured) {
        notes_.uncaptured.push_back(copy.name);
        omit(Kind::skill, copy.name, Reason::not_captured, "the host has no record of its text");
      } else if (copy.one_shot && !always(copy.name)) {
        notes_.one_shot.push_back(copy.name);
        omit(Kind::skill, copy.name, Reason::one_shot, "it has disable-model-invocation: true");
      } else {
        candidates.push_back({.skill = &skill,
                              .injection = restored_skill(copy, inputs_.profile,
                                                          context_.skill(copy.path).from_host),
                              .file = state_of_file(copy)});
      }
    }
    std::ranges::stable_sort(candidates, {}, [&](const Candidate& candidate) {
      const SkillCopy& copy = candidate.skill->copy;
      return std::pair(!always(copy.name), copy.form() == Form::document);
    });
    return candidates;
  }

  [[nodiscard]] FileState state_of_file(const SkillCopy& copy) const {
    if (!copy.observed) {
      const std::optional<SkillCopy> now = inputs_.read_skill(copy.path);
      if (!now) return FileState::gone;
      return now->body == copy.body ? FileState::same : FileState::changed;
    }
    if (!copy.observed->source) return FileState::same;
    const std::optional<std::string> now = inputs_.read_source(copy.path);
    if (!now) return FileState::gone;
    return now == copy.observed->source ? FileState::same : FileState::changed;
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
        notes.over_budget.push_back(loadable_name(copy, inputs_.profile));
      } else if (candidate.file == FileState::gone) {
        notes.gone.push_back(copy.name);
      } else if (candidate.file == FileState::changed) {
        notes.changed.push_back(copy.name);
      }
    }
    return notice(notes, inputs_.profile);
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

  [[nodiscard]] bool is_due(const LoadedSkill& skill) const {
    return !skill.unloaded && context_.skill(skill.copy.path).state == SkillState::due;
  }

  [[nodiscard]] bool is_in_context(const LoadedSkill& skill) const {
    return context_.skill(skill.copy.path).state == SkillState::loaded;
  }

  void set_state(const LoadedSkill& skill, SkillState state) {
    context_.skills[skill.copy.path].state = state;
  }

  void issue(Injection injection) {
    room_ -= injection.tokens;
    context_.spent += injection.tokens;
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
  const Work& work_;
  Context& context_;
  const PlanInputs& inputs_;
  const Settings& settings_;
  std::int64_t budget_;
  std::int64_t room_;
  Plan plan_;
  Notes notes_;  ///< What the model must be told, whichever skills fit.
};

}  // namespace

Plan plan_replay(SessionState& state, const PlanInputs& inputs) {
  return Planner(state, inputs).run();
}

bool is_barred(const Session& session, const SkillCopy& skill) {
  if (skill.form() == Form::document || (skill.observed && skill.observed->despite_rules))
    return false;
  return is_denied(session.denied_skills, skill.name, skill.path);
}

void assume_pinned(std::string_view name, SessionState& state, const PlanInputs& inputs) {
  for (const Pin& pin : inputs.read_pins(state.work.pins)) {
    if (pin.info.name == name) add_once(state.context.pins, pin.id);
  }
}

void assume_issued(Kind kind, SessionState& state, const PlanInputs& inputs) {
  Context& context = state.context;
  if (kind == Kind::bootstrap) context.bootstrap_settled = true;
  if (kind == Kind::catalog && context.listed.empty())
    take_unlisted(state.session, context, inputs);
  if (kind == Kind::pins && context.pins.empty()) {
    for (const Pin& pin : inputs.read_pins(state.work.pins)) context.pins.push_back(pin.id);
  }
}

}  // namespace reprise
