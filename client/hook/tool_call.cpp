#include "client/hook/tool_call.hpp"

#include "base/os/environment.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"

namespace reprise {
namespace {

std::optional<std::string> first_text(const json::value& object,
                                      std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (auto text = optional_text(member(object, key))) return text;
  }
  return std::nullopt;
}

std::vector<Todo> todos_in(const json::value& list) {
  std::vector<Todo> todos;
  for (const json::value& each : elements_of(list)) {
    todos.push_back({first_text(each, {"content", "description", "step"}),
                     optional_text(member(each, "status"))});
  }
  return todos;
}

std::vector<std::string> patched_files(std::string_view patch, const fs::path& directory) {
  std::vector<std::string> files;
  while (!patch.empty()) {
    const std::string_view line = take_line(patch);
    for (const std::string_view lead :
         {"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}) {
      if (line.starts_with(lead)) files.push_back(directory / trim(line.substr(lead.size())));
    }
  }
  return files;
}

}  // namespace

std::string output_to_report(std::string_view output) {
  constexpr std::int64_t heaviest = 64'000;
  return without_middle(output, heaviest, "\n");
}

std::optional<ReportActivity::Params> activity_of(const ToolCall& call) {
  ReportActivity::Params activity{.key = call.id};
  const std::string_view text = text_of(call.argument());
  if (call.has_role(ToolRole::shell)) {
    activity.commands = {
        {std::string(text), call.failed, call.id, call.exit, call.error, call.job}};
    return activity;
  }
  if (call.failed == true) return std::nullopt;
  if (call.has_role(ToolRole::todo_list)) {
    activity.todos = todos_in(call.argument());
  } else if (call.has_role(ToolRole::patcher)) {
    activity.files = patched_files(text, call.directory);
  } else if (call.has_role(ToolRole::editor) && !text.empty()) {
    activity.files.emplace().push_back(call.directory / text);
  } else {
    return std::nullopt;
  }
  return activity;
}

}  // namespace reprise
