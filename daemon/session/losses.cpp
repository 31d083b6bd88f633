#include "daemon/session/losses.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>

#include "base/text/folding.hpp"
#include "base/text/tokens.hpp"
#include "base/text/utf8.hpp"
#include "daemon/session/markup.hpp"
#include "daemon/session/words_text.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

/// Those of four letters or more, folded. Where a script has no spaces, each pair of characters.
std::set<std::string> telling_words(std::string_view text) {
  constexpr std::size_t shortest = 4;
  std::set<std::string> words;
  std::string word;
  std::string last;
  for_each_code_point(folded(text) + ' ', [&](CodePoint point, std::string_view bytes) {
    const bool is_paired = is_unspaced(point.value);
    if (is_paired && !last.empty()) words.insert(last + std::string(bytes));
    last = is_paired ? bytes : "";
    if (!is_paired &&
        (point.value >= 0xC0 || (point.value < 0x80 && std::isalnum(bytes[0]) != 0))) {
      word += bytes;
      return;
    }
    if (word.size() >= shortest) words.insert(word);
    word.clear();
  });
  return words;
}

class LossFinder {
 public:
  LossFinder(const SessionState& state, std::string_view summary)
      : state_(state), summary_(telling_words(summary)) {
    for (const TrackedInjection& each : state.context.injections) {
      if (each.state != InjectionState::dropped && each.injection.kind != Kind::skill)
        replay_ += each.injection.text;
    }
  }

  std::vector<Loss> run(std::span<const Omission> omitted) && {
    for (const LoadedSkill& skill : state_.work.skills) add_skill(skill, omitted);
    for (const Message& message : state_.work.words.messages) add_message(message, omitted);
    for (const Check& check : state_.work.task.checks) {
      const std::string error = check.error.value_or("");
      if (check.failed != true || is_held(check.id) || is_summarized(check.command) ||
          (!error.empty() && is_summarized(error)))
        continue;
      add(LossKind::check, check.id.value_or(check.command), check.command,
          is_replayed(check.command));
    }
    return std::move(losses_);
  }

 private:
  void add_skill(const LoadedSkill& skill, std::span<const Omission> omitted) {
    const SkillCopy& copy = skill.copy;
    const bool is_restored =
        std::ranges::any_of(state_.context.injections, [&](const TrackedInjection& it) {
          return it.injection.kind == Kind::skill && it.injection.path == copy.path &&
                 !it.superseded;
        });
    const bool is_left_out = std::ranges::any_of(omitted, [&](const Omission& it) {
      return it.kind == Kind::skill && it.name == copy.name && it.reason != Reason::host_keeps;
    });
    if ((is_restored || is_left_out) && copy.form() != Form::document && !is_summarized(copy.body))
      add(LossKind::skill, copy.path, copy.name, is_restored);
  }

  void add_message(const Message& message, std::span<const Omission> omitted) {
    constexpr std::int64_t start_of_paste = 1000;
    const bool is_prompt = message.form == MessageForm::prompt;
    const bool host_has_plan = std::ranges::any_of(omitted, [](const Omission& it) {
      return it.kind == Kind::plan && it.reason == Reason::host_keeps;
    });
    if (message.form == MessageForm::plan &&
        (host_has_plan || &message != state_.work.words.plan()))
      return;
    if (is_held(message.fingerprint) || (is_prompt && is_held(std::string(every_message))) ||
        is_summarized(prefix_within(message.text, start_of_paste)))
      return;
    add(is_prompt ? LossKind::message : LossKind::decision, message.id, message.text,
        is_replayed(message.text));
  }

  /// A summary puts things in its own words, so half of a text's words count for all of it.
  [[nodiscard]] bool is_summarized(std::string_view text) const {
    const std::set<std::string> words = telling_words(text);
    const auto found =
        std::ranges::count_if(words, [this](auto& it) { return summary_.contains(it); });
    return 2 * found >= std::ssize(words);
  }

  [[nodiscard]] bool is_held(const std::optional<std::string>& name) const {
    return std::ranges::count(state_.context.held, name) > 0;
  }

  [[nodiscard]] bool is_replayed(std::string_view text) const {
    constexpr std::int64_t enough = 40;
    return replay_.find(as_text(prefix_within(text, enough))) != std::string::npos;
  }

  void add(LossKind kind, std::string key, std::string_view text, bool restored) {
    constexpr std::int64_t longest_label = 400;
    losses_.push_back(
        {kind, std::move(key), stored_title(prefix_within(text, longest_label)), restored});
  }

  const SessionState& state_;
  std::set<std::string> summary_;
  std::string replay_;
  std::vector<Loss> losses_;
};

}  // namespace

std::vector<Loss> losses_in(const SessionState& state, std::span<const Omission> omitted,
                            std::string_view summary) {
  return LossFinder(state, summary).run(omitted);
}

}  // namespace reprise
