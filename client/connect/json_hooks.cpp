#include "client/connect/json_hooks.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/shell.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/json_text.hpp"
#include "client/connect/program.hpp"
#include "client/setup/command.hpp"
#include "proto/error.hpp"

namespace reprise {
namespace {

/// Throws unless `span` opens with `bracket`.
void expect(std::string_view text, const JsonSpan& span, char bracket) {
  if (text[span.start] == bracket) return;
  throw std::runtime_error(fmt::format("{}: expected {}",
                                       1 + std::ranges::count(text.substr(0, span.start), '\n'),
                                       bracket == '{' ? "an object" : "a list"));
}

/// The items of `span`, if it is there and opens with `bracket`.
std::span<const JsonSpan> items_of(std::string_view text, const JsonSpan* span, char bracket) {
  if (span == nullptr || text[span->start] != bracket) return {};
  return span->children;
}

/// Without `group`, and without its event and `hooks` if they were there only for it.
std::string without_group(const std::string& text, const JsonSpan& root, const JsonSpan& hooks,
                          const JsonSpan& event, const JsonSpan& group) {
  // A key that is written twice hides the earlier one, which must not come into force.
  const auto can_go = [&](const JsonSpan& object, const JsonSpan& outer, const JsonSpan& inner) {
    return holds_only(text, outer, inner) &&
           std::ranges::count(object.children, outer.key, &JsonSpan::key) == 1;
  };
  if (!can_go(hooks, event, group)) return without_item(text, event, group);
  return can_go(root, hooks, event) ? without_item(text, root, hooks)
                                    : without_item(text, hooks, event);
}

/// An event's one group, or its list of them.
template <class Value>
std::span<Value> groups_in(Value& event) {
  return event.is_array() ? std::span<Value>(event.get_array()) : std::span<Value>(&event, 1);
}

/// Removes one of Reprise's groups that is not among `wanted`, or one of its handlers.
bool remove_one(std::string& text, const json::object& wanted) {
  const JsonSpan root = locate_json(text);
  const JsonSpan* hooks = root.find("hooks");
  for (const JsonSpan& event : items_of(text, hooks, '{')) {
    for (const JsonSpan& group : items_of(text, &event, '[')) {
      if (const json::value value = value_at(text, group); is_own_group(value)) {
        if (wanted.contains(event.key) &&
            std::ranges::count(groups_in(wanted.at(event.key)), value) > 0)
          continue;
        text = without_group(text, root, *hooks, event, group);
        return true;
      }
      // The user may have added a handler of their own to one of Reprise's groups.
      const JsonSpan* handlers = group.find("hooks");
      for (const JsonSpan& handler : items_of(text, handlers, '[')) {
        if (!is_own_handler(value_at(text, handler))) continue;
        text = without_item(text, *handlers, handler);
        return true;
      }
    }
  }
  return false;
}

std::string without_groups(std::string text, const json::object& but = {}) {
  if (trim(text).empty()) return text;
  while (remove_one(text, but)) {
  }
  return text;
}

std::string with_group(const std::string& text, std::string_view event, const json::value& group) {
  const JsonSpan root = locate_json(text);
  expect(text, root, '{');
  const JsonSpan* hooks = root.find("hooks");
  if (hooks == nullptr)
    return with_group(with_item(text, root, "hooks", json::object()), event, group);
  expect(text, *hooks, '{');
  const JsonSpan* groups = hooks->find(event);
  if (groups == nullptr) return with_item(text, *hooks, event, json::array(1, group));
  expect(text, *groups, '[');
  const auto is_it = [&](const JsonSpan& each) { return value_at(text, each) == group; };
  return std::ranges::any_of(groups->children, is_it) ? text : with_item(text, *groups, "", group);
}

/// With `program` in place of the usual one in each command.
json::object with_program(json::object groups, const std::string& program) {
  const auto start_of = [](std::string_view each) {
    const std::string command = hook_command(each, "\n");
    return command.substr(0, command.rfind('\n'));
  };
  const std::string usual = start_of(hook_program().native());
  for (auto& event : groups) {
    for (json::value& group : groups_in(event.value())) {
      for (json::value& handler : group.at("hooks").as_array())
        handler.at("command").as_string().replace(0, usual.size(), start_of(program));
    }
  }
  return groups;
}

}  // namespace

std::string followed_tools_pattern(const HostProfile& profile) {
  std::string names;
  for (const Tool& tool : profile.tools) names.append(names.empty() ? "" : "|").append(tool.name);
  return fmt::format("^({})$|{}", names, all_mcp_tools_pattern);
}

std::string guarded_tools_pattern(const HostProfile& profile) {
  std::string names;
  for (const Tool& tool : profile.tools) {
    if (tool.role == ToolRole::shell || tool.role == ToolRole::editor ||
        tool.role == ToolRole::patcher)
      names.append(names.empty() ? "" : "|").append(tool.name);
  }
  return fmt::format("^({})$", names);
}

json::object hook_handler(std::string_view arguments, int timeout) {
  return {{"type", "command"},
          {"command", hook_command(hook_program().native(), arguments)},
          {"timeout", timeout}};
}

bool is_own_handler(const json::value& handler) {
  return is_hook_command(text_of(member(handler, "command")));
}

bool is_own_group(const json::value& group) {
  const auto handlers = elements_of(member(group, "hooks"));
  return !handlers.empty() && std::ranges::all_of(handlers, is_own_handler);
}

std::string command_in_hooks(const std::string& text) {
  const json::value hooks = member(value_at(text, locate_json(text)), "hooks");
  if (!hooks.is_object()) return {};
  for (const auto& event : hooks.get_object()) {
    for (const json::value& group : elements_of(event.value())) {
      const auto handlers = elements_of(member(group, "hooks"));
      const auto own = std::ranges::find_if(handlers, is_own_handler);
      if (own != handlers.end()) return std::string(text_of(member(*own, "command")));
    }
  }
  return {};
}

std::string program_in_hooks(const std::string& text) {
  return program_in_command(command_in_hooks(text), "reprise-hook");
}

std::vector<Obstacle> unless_plain_json(const std::filesystem::path& file, ByteOrderMark mark) {
  const std::string text = read_if_present(file).value_or("{}");
  try {
    parse_json(mark == ByteOrderMark::taken && text.starts_with("\uFEFF") ? text.substr(3) : text);
    return {};
  } catch (const RpcError&) {
    return {{"its file is not plain JSON, so the host runs no hook from it",
             fmt::format("Remove the comments or the byte-order mark from {}.", file.string())}};
  }
}

Rewriter json_hooks_rewriter(json::object (*groups)(), Approval approval) {
  const auto add = [groups, approval](const std::string& original) {
    std::string text = trim(original).empty() ? "{}\n" : original;
    const std::string written = program_in_hooks(text);
    const bool must_stay = approval == Approval::needed && is_own_program(written);
    const json::object wanted =
        with_program(groups(), must_stay ? written : program_to_write("reprise-hook", written));
    text = without_groups(text, wanted);
    for (const auto& event : wanted) {
      for (const json::value& group : groups_in(event.value()))
        text = with_group(text, event.key(), group);
    }
    return text;
  };
  return {add, [](const std::string& text) { return without_groups(text); }, "{}\n"};
}

}  // namespace reprise
