#include "config/tool_calls.hpp"

#include <utility>

#include "base/text/lines.hpp"

namespace reprise {
namespace {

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

CallSubject subject_of(const event::ToolCall& call, const HostProfile& profile, Folders folders) {
  folders.working /= call.directory.value_or("");
  for (const char* key : {"workdir", "dir_path"}) {
    if (const auto folder = optional_text(member(call.arguments, key)))
      folders.working = resolved(folders, *folder);
  }
  CallSubject subject{profile.find_tool(call.tool), std::move(folders)};
  if (subject.tool == nullptr) return subject;
  // A tool with one argument may be given that alone.
  const std::string_view text = text_of(
      call.arguments.is_string() ? call.arguments : member(call.arguments, subject.tool->argument));
  subject.argument = text;
  if (subject.tool->role == ToolRole::patcher)
    subject.edits = patched_files(text, subject.folders.working);
  if (subject.tool->role == ToolRole::editor && !text.empty())
    subject.edits.emplace().push_back(resolved(subject.folders, text).lexically_normal());
  return subject;
}

}  // namespace reprise
