#include "client/hosts/copilot/history.hpp"

#include <algorithm>
#include <utility>

#include "base/text/digest.hpp"
#include "base/text/utf8.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

/// Follows one agent's rows to find what it has `Kept`.
class KeptFinder {
 public:
  static bool needs(std::string_view type) {
    return type == "user.message" || type == "session.resume" ||
           type.starts_with("skill.invoked") || type.starts_with("session.compaction_");
  }

  void read(std::string_view type, const json::value& row) {
    const json::value& data = member(row, "data");
    if (type == "user.message") {
      read_prompt(row);
    } else if (type.starts_with("skill.invoked")) {
      newest_skill_ = skill_in(data);
      for (Kept* kept : {&applied_, &attempt_}) kept->later_skills.push_back(skill_in(data));
    } else if (type == "session.compaction_start") {
      const bool is_in_turn = member(data, "trigger") == "threshold";
      attempt_ = {.words = quoted_words(),
                  .skill = is_in_turn ? skill_before_turn_ : newest_skill_,
                  .skill_after_resume = newest_skill_};
      is_under_way_ = true;
    } else if (std::exchange(is_under_way_, false) && member(data, "success") == true) {
      applied_ = attempt_;
    }
  }

  [[nodiscard]] Kept result() const { return is_under_way_ ? attempt_ : applied_; }

 private:
  struct Prompt {
    std::int64_t length = 0;
    std::optional<std::string> fingerprint;  ///< If what Copilot quotes is what the model got.
  };

  void read_prompt(const json::value& row) {
    const std::string_view typed = text_of(member(row, "data", "content"));
    skill_before_turn_ = newest_skill_;
    for (Kept* kept : {&applied_, &attempt_})
      kept->later_prompts.emplace_back(text_of(member(row, "data", "transformedContent")));
    prompts_.push_back({utf16_length(typed)});
    if (prompt_in(row) == typed) prompts_.back().fingerprint = short_digest(typed);
  }

  /// Copilot quotes the first few messages and the last few.
  [[nodiscard]] std::vector<ContextItem> quoted_words() const {
    std::vector<ContextItem> words;
    const auto quote = [&words](const auto& prompts, std::size_t most, std::int64_t room) {
      std::size_t taken = 0;
      for (const Prompt& prompt : prompts) {
        room -= prompt.length;
        if (taken == most || room < 0) break;
        ++taken;
        if (prompt.fingerprint) words.push_back({.name = prompt.fingerprint, .kind = Kind::words});
      }
      return taken;
    };
    const std::size_t first = quote(prompts_, 3, 6000);
    std::vector<Prompt> rest(prompts_.rbegin(), prompts_.rend());
    // An opening request that is too long is quoted in part, and not again.
    rest.resize(rest.size() - std::min(rest.size(), std::max<std::size_t>(first, 1)));
    quote(rest, 16, 24'000);
    return words;
  }

  std::vector<Prompt> prompts_;
  std::optional<ContextItem> newest_skill_;
  std::optional<ContextItem> skill_before_turn_;
  Kept applied_;
  Kept attempt_;
  bool is_under_way_ = false;
};

}  // namespace

ContextItem skill_in(const json::value& data) {
  ContextItem skill{.name = optional_text(member(data, "name")), .seen_as = Channel::command};
  if (const std::string_view path = text_of(member(data, "path")); path.ends_with("/SKILL.md")) {
    skill.path = path;
    skill.seen_as = Channel::skill;
  } else if (path.starts_with('/')) {
    skill.files = {std::string(path)};
  }
  return skill;
}

Kept History::kept() const {
  KeptFinder keeping;
  static_cast<void>(files.read_lines(file, {}, [&](std::string_view line, std::int64_t) {
    const std::string_view type = type_of_line(line);
    if (!KeptFinder::needs(type)) return;
    if (const json::value row = parse_row(line); agent_of(row) == agent) keeping.read(type, row);
  }));
  return keeping.result();
}

std::optional<std::string> History::earlier_text(const json::value& reference) const {
  // The id is in the row that follows the one with the text, unless the user loaded the skill.
  // Then the newest text of that file with the same length is the one.
  std::optional<std::string> text;
  std::optional<std::string> named;
  const json::value& id = member(reference, "contentId");
  const std::int64_t wanted = count_of(member(reference, "contentLength"));
  static_cast<void>(files.read_lines(file, {}, [&](std::string_view line, std::int64_t) {
    const std::string_view type = type_of_line(line);
    if (named || (type != "skill.invoked" && type != "skill.context_delivered_ref")) return;
    const json::value row = parse_row(line);
    const json::value& data = member(row, "data");
    const std::string_view content = text_of(member(data, "content"));
    if (member(data, "contentId") == id) named = text;
    if (member(data, "path") == member(reference, "path") &&
        (utf16_length(content) == wanted || std::ssize(content) == wanted))
      text = content;
  }));
  return named ? named : text;
}

Remainder History::remainder_up_to(Timestamp time) const {
  Remainder found;
  static_cast<void>(files.read_lines(file, {}, [&](std::string_view line, std::int64_t start) {
    const std::optional<Timestamp> at = time_of_line(line);
    if (at > time && !found.first_new_row && start > 0) found.first_new_row = at;
    if (found.first_new_row || !at) return;
    found.end = start + std::ssize(line) + 1;
    const std::string_view type = type_of_line(line);
    // What a turn's last hook reports has that hook's time.
    if (type == "assistant.turn_end" || type == "session.compaction_complete" ||
        (type == "hook.end" && is_of_hook(line, "agentStop")))
      found.last_turn_ended = *at;
  }));
  return found;
}

}  // namespace reprise::hosts::copilot
