#include "daemon/session/planner.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "daemon/session/parts.hpp"
#include "daemon/session/payload.hpp"
#include "daemon/session/task_text.hpp"
#include "daemon/session/words_text.hpp"
#include "proto/globs.hpp"

namespace reprise {
namespace {

constexpr std::string_view bootstrap_skill = "using-superpowers";

std::int64_t budget_of(const Session& session, const PlanInputs& inputs) {
  const std::int64_t budget = session.replay_budget(inputs.settings.replay);
  const std::optional<Cap>& cap = inputs.profile.cap;
  return cap ? std::min(budget, cap->tokens_in_all) : budget;
}

OfferTerms terms_for(const Session& session, const PlanInputs& inputs) {
  return {.profile = &inputs.profile,
          .mode = inputs.settings.skills.catalog.value_or(inputs.profile.catalog),
          .most_tokens = budget_of(session, inputs) / 4,
          .trusted = session.trusted,
          .denied_skills = session.denied_skills,
          .listed_by_host = session.listed_skills};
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
        terms_(terms_for(session_, inputs)),
        room_(budget_ - context_.spent) {}

  Plan run() && {
    // The catalog's share is its own, so it is planned first though it comes later.
    plan_catalog();
    plan_pins();
    plan_bootstrap();
    const std::set<Kind> due = std::exchange(context_.due, {});
    const bool is_opening = due.contains(Kind::notice);
    const bool is_takeover = session_.epoch == 0;
    if (due.contains(Kind::task)) plan_task();
    if (due.contains(Kind::plan)) plan_approved_plan();
    if (due.contains(Kind::words)) plan_words();
    if (is_opening && is_takeover) plan_origin();
    if (is_opening && !is_takeover) notes_.recall_tool = session_.recall_tool;
    plan_skills();
    if (is_opening && !is_takeover) plan_origin();
    plan_suggestions();
    std::ranges::stable_sort(plan_.injections, {}, &Injection::kind);
    return std::move(plan_);
  }

 private:
  /// A skill that is to be restored if it fits.
  struct Candidate {
    const LoadedSkill* skill = nullptr;
    Injection injection;
    FileState file = FileState::same;
    bool fits = false;
  };

  void plan_catalog() {
    std::shared_ptr<const Offer> offer = inputs_.offer(terms_);
    if (offer->listed == context_.listed) return;
    if (!context_.listed.empty()) {
      OfferTerms for_addition = terms_;
      for_addition.listed = context_.listed;
      offer = inputs_.offer(for_addition);
    }
    context_.listed = offer->listed;
    const CatalogText& catalog = offer->catalog;
    if (catalog.shortened > 0 || catalog.missing > 0) {
      omit(Kind::catalog, std::nullopt, Reason::budget,
           fmt::format("to fit {} skills in {} tokens, {} descriptions were shortened and {} names "
                       "left out",
                       offer->skills, terms_.most_tokens, catalog.shortened, catalog.missing));
    }
    if (!catalog.text.empty()) issue(make_injection(Kind::catalog, catalog.text));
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

  /// What is left of the budget if all skills come back.
  [[nodiscard]] std::int64_t spare_tokens() const {
    constexpr std::int64_t for_notice = 300;
    std::int64_t wanted = for_notice + (work_.origin ? budget_ / 4 : 0);
    for (const LoadedSkill& skill : work_.skills) {
      if (is_due(skill))
        wanted +=
            restored_skill(skill.copy, inputs_.profile, context_.skill(skill.copy.path).from_host)
                .tokens;
    }
    return (room_ - wanted) * 9 / 10;
  }

  void plan_approved_plan() {
    const Message* plan = work_.words.plan();
    std::optional<Injection> injection = plan != nullptr ? approved_plan(*plan) : std::nullopt;
    if (!injection || !settings_.replay.user_words) return;
    if (!plan->carried_over &&
        (inputs_.profile.restores_plan || std::ranges::count(context_.held, plan->fingerprint) > 0))
      return omit(Kind::plan, std::nullopt, Reason::host_keeps, "the host has it");
    if (!fits(*injection)) return omit_for_budget(*injection);
    issue(std::move(*injection));
  }

  void plan_words() {
    if (!settings_.replay.user_words) return;
    const std::int64_t share = std::min({settings_.replay.user_words_tokens, budget_ / 4, room_});
    const std::int64_t most = std::max(share, spare_tokens());
    WordsText words =
        write_words(work_.words, {context_.held, inputs_.profile.drops_answers, share, most});
    if (words.held > 0)
      omit(Kind::words, counted_messages(words.held), Reason::host_keeps, "still in the context");
    if (words.left_out + words.cut > 0) {
      omit(
          Kind::words, counted_messages(words.left_out + words.cut), Reason::budget,
          fmt::format("to fit {} tokens, {} cut and {} left out", most, words.cut, words.left_out));
    }
    if (words.injection) issue(std::move(*words.injection));
  }

  /// The summary of the work that was taken over. From the first compaction on, skills go first.
  void plan_origin() {
    constexpr std::int64_t framing_tokens = 100;
    if (!work_.origin || (session_.epoch > 0 && !work_.origin->summary && !work_.origin->goal))
      return;
    Injection injection = continuation(
        *work_.origin, std::max(framing_tokens, std::min(budget_ / 4, room_) - framing_tokens));
    if (!fits(injection)) return omit_for_budget(injection);
    issue(std::move(injection));
  }

  void plan_task() {
    constexpr std::int64_t most_for_open_work = 2000;
    if (!settings_.replay.task_state) return;
    std::optional<Injection> record =
        task_record(without_lines_of(work_.task, work_.skills),
                    {session_.directory, context_.held, inputs_.summary,
                     std::min(most_for_open_work, budget_ / 8)});
    if (!record) return;
    if (!fits(*record)) return omit_for_budget(*record);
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
      if (present || !terms_.allow(*skill) ||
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
    if (skill != nullptr && !terms_.allow(*skill)) return;
    const std::optional<SkillCopy> copy =
        skill != nullptr ? inputs_.read_skill(*skill) : std::nullopt;
    if (!copy) {
      return omit(Kind::bootstrap, std::string(bootstrap_skill), Reason::not_found,
                  "Superpowers mode is on, but there is no such skill");
    }

    context_.bootstrap_settled = true;
    // The session may also have it as an ordinary skill. Either way it comes once.
    const LoadedSkill* same = work_.find_by_path(copy->path);
    if (same != nullptr && is_in_context(*same)) return;
    Injection injection = bootstrap(*copy, inputs_.profile);
    if (!fits(injection)) {
      notes_.over_budget.push_back(loadable_name(*copy, inputs_.profile));
      return omit_for_budget(injection);
    }
    issue(std::move(injection));
    if (same != nullptr && is_due(*same)) set_state(*same, SkillState::loaded);
  }

  void plan_skills() {
    std::vector<Candidate> candidates = gather_candidates();
    choose(candidates);
    hold_to_cap(candidates);
    std::optional<Injection> told = notice_about(candidates);
    for (Candidate& candidate : candidates) {
      if (candidate.fits) {
        set_state(*candidate.skill, SkillState::loaded);
        issue(std::move(candidate.injection));
      } else if (is_stale(*candidate.skill)) {
        omit(Kind::skill, candidate.skill->copy.name, Reason::unused,
             fmt::format("room was short, and it has not been used for {} compactions",
                         candidate.skill->idle_epochs));
      } else {
        omit_for_budget(candidate.injection);
      }
    }
    if (told) issue(std::move(*told));
  }

  /// The due skills that may come back: those in `replay.always`, then the rest, then documents,
  /// and last the stale ones; newest first.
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
        notes_.uncaptured.push_back(loadable_name(copy, inputs_.profile));
        omit(Kind::skill, copy.name, Reason::not_captured,
             copy.has_file() ? "it was read, but the output could not be matched to its file"
                             : "the host has no record of its text");
      } else if (copy.one_shot && !always(copy.name)) {
        notes_.one_shot.push_back(copy.name);
        omit(Kind::skill, copy.name, Reason::one_shot, "it has disable-model-invocation: true");
      } else {
        candidates.push_back({.skill = &skill,
                              .injection = restored_skill(copy, inputs_.profile,
                                                          context_.skill(copy.path).from_host),
                              .file = inputs_.state_of_file(copy)});
      }
    }
    std::ranges::stable_sort(candidates, {}, [&](const Candidate& candidate) {
      const SkillCopy& copy = candidate.skill->copy;
      return std::tuple(!always(copy.name), is_stale(*candidate.skill),
                        copy.form() == Form::document);
    });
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

  /// Leaves out the last ones that fit the budget, until the rest fit the host's parts.
  void hold_to_cap(std::vector<Candidate>& candidates) const {
    if (!inputs_.profile.cap) return;
    for (Candidate& last : std::views::reverse(candidates)) {
      if (!last.fits) continue;
      std::vector<Injection> more;
      for (const Candidate& each : candidates) {
        if (each.fits) more.push_back(each.injection);
      }
      if (std::optional<Injection> told = notice_about(candidates)) more.push_back(*told);
      if (spare_parts(std::move(more)) >= 0) return;
      last.fits = false;
    }
  }

  /// It leaves a part for the notice.
  [[nodiscard]] bool fits(const Injection& injection) const {
    return injection.tokens <= room_ && (!inputs_.profile.cap || spare_parts({injection}) > 0);
  }

  /// How many of the host's hooks are left, once the plan so far and `more` are packed.
  [[nodiscard]] std::int64_t spare_parts(std::vector<Injection> more) const {
    const Cap cap = inputs_.profile.cap.value_or(Cap());
    more.insert(more.begin(), plan_.injections.begin(), plan_.injections.end());
    std::ranges::stable_sort(more, {}, &Injection::kind);
    return cap.hooks - split_into_parts(more, cap.characters, 1).back().part.value_or(1);
  }

  [[nodiscard]] std::optional<Injection> notice_about(
      const std::vector<Candidate>& candidates) const {
    Notes notes = notes_;
    for (const Candidate& candidate : candidates) {
      const SkillCopy& copy = candidate.skill->copy;
      if (!candidate.fits) {
        (is_stale(*candidate.skill) ? notes.unused : notes.over_budget)
            .push_back(loadable_name(copy, inputs_.profile));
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

  [[nodiscard]] bool is_stale(const LoadedSkill& skill) const {
    constexpr std::int64_t most_idle_epochs = 3;
    return skill.idle_epochs > most_idle_epochs && !always(skill.copy.name);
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
  OfferTerms terms_;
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
    context.listed = inputs.offer(terms_for(state.session, inputs))->listed;
  if (kind == Kind::pins && context.pins.empty()) {
    for (const Pin& pin : inputs.read_pins(state.work.pins)) context.pins.push_back(pin.id);
  }
}

}  // namespace reprise
