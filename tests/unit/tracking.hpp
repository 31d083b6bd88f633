// Gives a list of events to the tracker, as any host would send them.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "daemon/session/task.hpp"
#include "daemon/tracker/task_news.hpp"
#include "daemon/tracker/tracker.hpp"

namespace reprise {

struct Tracking {
  explicit Tracking(const HostProfile& host = profile_of("claude-code")) : profile(host) {}

  void add(event::Any what, std::optional<std::string> id = {}) {
    const Event event{std::move(what), std::move(id)};
    Observations seen = tracker.track(event, tracker.position_of(event, 0));
    apply_news(task, std::move(seen.news), {"/project", "/home/me"}, "/project");
    if (seen.text) texts.push_back(std::move(*seen.text));
  }

  /// Calls the host's tool with this role, if it has one.
  bool call(ToolRole role, json::value argument, event::ToolResult result,
            std::optional<std::string> directory = {}) {
    const auto tool = std::ranges::find(profile.tools, role, &Tool::role);
    if (tool == profile.tools.end()) return false;
    const std::string id = std::to_string(++calls);
    add(event::ToolCall{std::string(tool->name),
                        json::object{{tool->argument, std::move(argument)}}, std::move(directory)},
        id);
    add(std::move(result), id);
    return true;
  }

  bool shell(std::string_view command, std::string output = {}, std::int64_t exit = 0) {
    return call(ToolRole::shell, json::value(command), {.text = std::move(output), .exit = exit});
  }

  const HostProfile& profile;
  TrackerState state;
  Tracker tracker{state, profile, {"/project", "/home/me"}};
  Task task;
  std::vector<ContextItem> texts;
  int calls = 0;
};

}  // namespace reprise
