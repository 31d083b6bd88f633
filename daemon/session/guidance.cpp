#include "daemon/session/guidance.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/names.hpp"
#include "daemon/session/task.hpp"

namespace reprise {

std::string guidance_for(const Replay& replay, const std::string& users_own) {
  constexpr std::int64_t heaviest_list = 1000;
  std::vector<std::string> skills;
  std::vector<std::string> restored;
  const bool has_all_words = std::ranges::none_of(replay.omitted, [](const Omission& each) {
    return each.kind == Kind::words && each.reason == Reason::budget;
  });
  for (const Omission& each : replay.omitted) {
    if (each.kind == Kind::skill && each.reason == Reason::host_keeps)
      add_once(skills, each.name.value_or(""));
  }
  for (const Injection& each : replay.injections) {
    if (each.kind == Kind::skill) add_once(skills, each.name.value_or(""));
    if (each.kind == Kind::pins) add_once(restored, std::string("pinned rules and notes"));
    if (each.kind == Kind::plan) add_once(restored, std::string("the approved plan"));
    if (each.kind == Kind::words && has_all_words) restored.emplace_back("the user's messages");
    if (each.kind == Kind::task)
      restored.emplace_back("open todos, checks' verdicts, running jobs");
  }
  if (!skills.empty())
    restored.push_back(
        fmt::format("skills and files ({})", clipped_line(comma_separated(skills), heaviest_list)));
  std::string text;  // Brief, since a host may print it for the user.
  if (!restored.empty()) {
    text = fmt::format(
        "Reprise will restore these, so do not copy them: {}. Keep decisions, reasons, dead ends "
        "and the next step.",
        comma_separated(restored));
  }
  return std::string(trim(text + "\n\n" + users_own));
}

}  // namespace reprise
