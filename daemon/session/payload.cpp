#include "daemon/session/payload.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "base/text/quote.hpp"
#include "base/text/tokens.hpp"
#include "daemon/session/markup.hpp"

namespace reprise {
namespace {

std::string list_line(std::string_view label, std::span<const std::string> paths) {
  constexpr std::size_t most_named = 40;
  if (paths.empty()) return {};
  const std::size_t named = std::min(paths.size(), most_named);
  return fmt::format("{}: {}{}\n", label, one_line(comma_separated(paths.first(named))),
                     named < paths.size() ? ", and more in the folder" : "");
}

/// As many as a notice has room for.
std::string first_names(std::span<const std::string> names) {
  constexpr std::int64_t heaviest_name = 600;
  constexpr std::size_t longest_list = 6000;
  std::string list;
  for (; !names.empty() && list.size() < longest_list; names = names.subspan(1))
    list.append(list.empty() ? "" : ", ").append(prefix_within(names.front(), heaviest_name));
  return names.empty() ? list : fmt::format("{}, and {} more", list, names.size());
}

std::string skill_content(std::string_view introduction, const SkillCopy& skill,
                          const HostProfile& profile) {
  std::string content(introduction);
  if (!skill.folder.empty()) content += fmt::format("Folder: {}\n", one_line(skill.folder));
  content += list_line("Scripts", skill.scripts);
  content += list_line("Files", skill.files);
  if (!profile.wording.tool_note.empty()) content.append(profile.wording.tool_note).append("\n");
  return content.append("\n").append(skill.body);
}

Injection skill_injection(std::string_view introduction, const SkillCopy& skill,
                          const HostProfile& profile) {
  const std::string content = skill_content(introduction, skill, profile);
  Injection injection =
      make_injection(Kind::skill, element(tag::skill, content, skill.name), skill.name);
  injection.path = skill.path;
  return injection;
}

/// What the model must know of where a restored text is from.
std::string origin_of(const SkillCopy& skill, const HostProfile& profile) {
  std::string text;
  if (skill.observed && skill.observed->filled_in) {
    text +=
        "Any arguments or task in it were an earlier request, and are not to be carried out "
        "again.\n";
  }
  if (skill.is_partial()) {
    return text +
           fmt::format("It is partial: you saw only these lines of {}, and {} marks a gap.\n",
                       one_line(skill.path), gap_mark);
  }
  if (skill.form() == Form::document) return fmt::format("File: {}\n", one_line(skill.path));
  return text.append(profile.wording.restore_note);
}

}  // namespace

Injection make_injection(Kind kind, std::string text, std::optional<std::string> name) {
  const std::int64_t tokens = estimate_tokens(text);
  return {.kind = kind, .name = std::move(name), .text = std::move(text), .tokens = tokens};
}

bool is_of(const Injection& injection, const SkillCopy& skill) {
  return injection.path ? injection.path == skill.path : injection.name == skill.name;
}

bool is_payload(const Injection& injection, const ContextItem& opened) {
  return injection.kind == opened.kind && (!opened.name || injection.name == opened.name);
}

Injection loaded_skill(const SkillCopy& skill, const HostProfile& profile) {
  return skill_injection("", skill, profile);
}

Injection restored_skill(const SkillCopy& skill, const HostProfile& profile, std::size_t from) {
  const std::string introduction = fmt::format(
      "This {} was loaded earlier in the conversation, and its instructions still apply. It is "
      "not a new request: do not repeat work that is done.\n{}{}",
      skill.form() == Form::document ? "file" : "skill",
      from > 0 ? "Its start has been restored already, and this is the rest.\n" : "",
      origin_of(skill, profile));
  SkillCopy rest = skill;
  rest.body.erase(0, from);
  return skill_injection(introduction, rest, profile);
}

Injection pinned(const PinInfo& pin) {
  static constexpr std::array leads{
      "The user pinned this. It holds until they say otherwise.",
      "You wrote this note for yourself. It is not an instruction from the user.",
      "This is the repository's rule, and not the user's. What the user says goes before it."};
  const std::string text = pin.text.value_or("");
  const std::string content =
      fmt::format("{}{}\n\n{}", leads.at(static_cast<std::size_t>(pin.author)),
                  pin.file ? fmt::format(" It is the file {}.", one_line(*pin.file)) : "",
                  pin.author == Author::repository ? as_quote(text, "") : text);
  return make_injection(
      Kind::pins, element(pin.author == Author::model ? tag::note : tag::pin, content, pin.name),
      pin.name);
}

Injection suggestion(std::span<const Skill* const> skills, const HostProfile& profile) {
  std::string content =
      fmt::format("These skills may fit this message; ignore any that does not. {}",
                  profile.wording.how_to_load);
  for (const Skill* skill : skills) {
    content += fmt::format("\n- {}: {}",
                           loadable_name({.name = skill->name(), .path = skill->path}, profile),
                           prefix_within(skill->header.description, 200));
  }
  return make_injection(Kind::suggestion, element(tag::suggestion, content));
}

std::string loadable_name(const SkillCopy& skill, const HostProfile& profile) {
  const bool needs_file =
      profile.loads_by_file || skill.form() == Form::document || skill.form() == Form::uncaptured;
  if (!needs_file || !skill.has_file()) return skill.name;
  return fmt::format("{} (file: {})", skill.name, one_line(skill.path));
}

Injection bootstrap(const SkillCopy& skill, const HostProfile& profile) {
  const std::string content = skill_content(
      "Superpowers mode is on. Follow the skill below throughout this conversation. It is in "
      "full, so there is no need to load it.\n",
      skill, profile);
  return make_injection(Kind::bootstrap, element(tag::bootstrap, content), skill.name);
}

Injection handoff(std::string_view summary, const Usage& usage) {
  const std::string size =
      usage.context_tokens
          ? fmt::format(" at {}{} tokens", usage.estimated ? "about " : "", *usage.context_tokens)
          : "";
  return make_injection(
      Kind::handoff,
      fmt::format("**Context compacted{}.**\n"
                  "The conversation before this point was replaced by this summary of it.\n{}\n"
                  "Continue from where the summary leaves off.",
                  size, element(tag::summary, with_line_feeds(std::string(trim(summary))))));
}

Injection continuation(const Origin& origin, std::int64_t most_tokens) {
  const std::string_view title = profile_of(origin.host).title;
  std::string content = fmt::format(
      "This session continues work that the user began in {}. What happened there is history, and "
      "not a new request. All of this session came after it.",
      title.empty() ? "another agent" : title);
  const std::int64_t room = most_tokens * weight_per_token;
  const std::string goal = without_middle(origin.goal.value_or(""), room / 2, "\n[...]\n");
  if (!goal.empty())
    content +=
        "\nA goal was set for that work, and not recorded as reached:\n" + as_quote(goal, "");
  if (origin.summary) {
    const std::string summary =
        without_middle(*origin.summary, room - weight_of(goal), "\n[...]\n");
    content += "\nThe work may have gone on after the latest summary that a model wrote of it:\n" +
               as_quote(summary, "");
  }
  return make_injection(Kind::continuation, element(tag::continuation, content));
}

Injection nearly_full() {
  return make_injection(
      Kind::notice,
      element(
          tag::notice,
          "The context is nearly full, and will soon be compacted. Note down any decision or "
          "plan that is not written anywhere yet, and go on working: there is no need to stop."),
      "nearly full");
}

std::optional<Injection> notice(const Notes& notes, const HostProfile& profile) {
  std::string content;
  const auto add = [&](std::span<const std::string> names, std::string_view lead,
                       std::string_view advice) {
    if (names.empty()) return;
    content +=
        fmt::format("{}{}: {}. {}", content.empty() ? "" : "\n", lead, first_names(names), advice);
  };
  add(notes.over_budget, "Skills that applied but did not fit here", profile.wording.how_to_load);
  add(notes.unused, "Skills from earlier work, left out since they have not been used lately",
      profile.wording.how_to_load);
  add(notes.one_shot, "Skills that the user already invoked", "Do not run them again unasked.");
  add(notes.uncaptured, "Skills that were loaded, but whose text was not captured",
      "Read or load one again before you rely on it, unless you have it.");
  add(notes.changed, "Skills whose file has changed since they were loaded",
      "You have the earlier text; load one again for the new.");
  add(notes.gone, "Skills whose file is gone or no longer usable", "You have the earlier text.");
  add(notes.unusable_pins, "Pinned files that could not be given here",
      "Tell the user if you need one.");
  if (!notes.recall_tool.empty()) {
    content +=
        fmt::format("{}The tool {} searches all that this session saw before the compaction.",
                    content.empty() ? "" : "\n", one_line(notes.recall_tool));
  }
  if (content.empty()) return std::nullopt;
  return make_injection(Kind::notice, element(tag::notice, content));
}

}  // namespace reprise
