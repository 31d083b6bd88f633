// Copilot's transcript, for recall.
#include "client/hosts/copilot/host.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/recall/record.hpp"

namespace reprise::hosts::copilot {
namespace {

bool may_be_prompt(std::string_view line) {
  return type_of_line(line) == "user.message";
}

std::optional<Entry> entry_in(const json::value& row) {
  if (std::optional<std::string> prompt = prompt_in(row)) return Entry{.text = std::move(*prompt)};
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  const std::string content(text_of(member(data, "content")));
  if (type == "assistant.message") return Entry{Speaker::model, content};
  if (type == "skill.invoked" || type == "system.notification")
    return Entry{Speaker::tool_result, content};
  if (type == "tool.execution_complete")
    return Entry{Speaker::tool_result, std::string(result_in(data))};
  if (type != "tool.execution_start") return std::nullopt;
  return Entry{Speaker::tool_call,
               text_of_call(text_of(member(data, "toolName")), member(data, "arguments"))};
}

bool read(const SessionInfo& session, const Files& files, Listener& listener) {
  const std::string agent = session.parent ? session.id.substr(session.id.rfind('/') + 1) : "";
  const auto own_entry_in = [&agent](const json::value& row) {
    return agent_of(row) == agent ? entry_in(row) : std::nullopt;
  };
  return read_record(files, transcript_of(session), {}, {may_be_prompt, own_entry_in}, listener);
}

}  // namespace

constexpr Archive archive{&profile, read};

}  // namespace reprise::hosts::copilot
