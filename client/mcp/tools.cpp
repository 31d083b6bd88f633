#include "client/mcp/tools.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "client/hosts/profile.hpp"
#include "client/lib/mcp_claim.hpp"
#include "proto/os/process.hpp"

namespace reprise {
namespace {

/// The user may take a while over the host's permission prompt.
constexpr Timestamp claim_lasts = Timestamp{30} * 60 * 1000;

struct Argument {
  const char* name;
  const char* description;
  bool required = true;
};

json::object tool_definition(const char* name, const char* description, bool read_only,
                             std::initializer_list<Argument> arguments) {
  json::object properties;
  json::array required;
  for (const Argument& argument : arguments) {
    properties[argument.name] =
        json::object{{"type", "string"}, {"description", argument.description}};
    if (argument.required) required.emplace_back(argument.name);
  }
  return {{"name", name},
          {"description", description},
          {"inputSchema",
           json::object{{"type", "object"}, {"properties", properties}, {"required", required}}},
          {"annotations",
           json::object{
               {"readOnlyHint", read_only}, {"destructiveHint", false}, {"openWorldHint", false}}}};
}

std::string required_text(const json::value& arguments, const char* name) {
  if (!member(arguments, name).is_string())
    throw std::runtime_error(fmt::format("{}: expected a string", name));
  return std::string(text_of(member(arguments, name)));
}

}  // namespace

McpTools::McpTools(Client& client)
    : client_(client),
      directory_(fs::current_path()),
      own_{.host = "mcp",
           .id = fmt::format("mcp-{:x}-{:x}", current_time(), process_id()),
           .directory = directory_,
           .setup = setup_from(environment)} {}

json::array McpTools::definitions() {
  const Argument skill{"skill", "The skill's name."};
  return {
      tool_definition("get_available_skills",
                      "List the skills that can be loaded, the best fit first.", true,
                      {{"query", "What the skill is for, or a pattern with *.", false}}),
      tool_definition("use_skill", "Load a skill's instructions.", true, {skill}),
      tool_definition("read_skill_file", "Read a text file from a skill's folder.", true,
                      {skill, {"filename", "The file's path within the skill's folder."}}),
      tool_definition(
          "pin", "Keep a note of your own, such as a plan, word for word through compaction.",
          false, {{"text", "The note."}, {"name", "Replaces your note of that name.", false}}),
      tool_definition("unpin", "Remove one of your notes.", false, {{"name", "The note's name."}}),
      tool_definition("list_pins", "Read the user's pinned rules, and your own notes.", true, {}),
  };
}

std::string McpTools::call(std::string_view tool, const json::value& arguments) {
  if (tool == "get_available_skills") return list_skills(arguments);
  if (tool == "list_pins") return list_pins(caller(tool, arguments));
  if (tool == "use_skill") {
    const std::string name = required_text(arguments, "skill");
    return client_.call<LoadSkill>({caller(tool, arguments), name, Invoker::model})
        .injections.at(0)
        .text;
  }
  if (tool == "read_skill_file") {
    const std::string name = required_text(arguments, "skill");
    // It may refuse the skill.
    client_.call<GetSkill>(
        {.directory = directory_, .name = name, .invoker = Invoker::model, .setup = own_.setup});
    return client_
        .call<ReadSkillFile>({.directory = directory_,
                              .name = name,
                              .file = required_text(arguments, "filename"),
                              .setup = own_.setup})
        .text;
  }
  if (tool == "pin") {
    SetPin::Params params{.session = caller(tool, arguments),
                          .text = required_text(arguments, "text"),
                          .author = Author::model};
    if (!text_of(member(arguments, "name")).empty()) params.name = required_text(arguments, "name");
    return fmt::format("Pinned as {}.", client_.call<SetPin>(params).pin.name);
  }
  if (tool == "unpin") {
    client_.call<RemovePin>({.session = caller(tool, arguments),
                             .name = required_text(arguments, "name"),
                             .author = Author::model});
    return "Removed.";
  }
  throw RpcError(ErrorCode::method_not_found, fmt::format("no tool \"{}\"", tool));
}

SessionRef McpTools::caller(std::string_view tool, const json::value& arguments) {
  const std::optional<std::string> claim = mcp_claim(tool, arguments);
  for (const SessionInfo& session : client_.call<ListSessions>({.limit = 20}).sessions) {
    if (session.updated + claim_lasts < current_time()) break;
    if (!session.bookmark || text_of(member(*session.bookmark, "mcp_call")) != claim) continue;
    // In a host whose hooks do not mark a subagent's calls, the parent's bookmark names it.
    const std::string_view subagent = text_of(member(*session.bookmark, "subagent"));
    return {session.host,
            subagent.empty() ? session.id : fmt::format("{}/{}", session.id, subagent)};
  }
  return own_;
}

std::string McpTools::list_skills(const json::value& arguments) {
  const std::string query(text_of(member(arguments, "query")));
  std::string text;
  for (const SkillInfo& skill : client_
                                    .call<ListSkills>({.directory = directory_,
                                                       .query = query,
                                                       .invoker = Invoker::model,
                                                       .setup = own_.setup})
                                    .skills) {
    text += fmt::format("- {} ({}): {}\n", skill.name, skill.source, skill.description);
  }
  return text.empty() ? "No skill was found." : text;
}

std::string McpTools::list_pins(const SessionRef& session) {
  ListPins::Result list;
  try {
    list = client_.call<ListPins>({.session = session, .with_global = true});
  } catch (const RpcError& error) {
    if (error.code() != ErrorCode::unknown_session) throw;
    list = client_.call<ListPins>({.directory = directory_, .with_global = true});
  }
  // As JSON, so that a note's text cannot pass for another pin.
  return list.pins.empty() ? "Nothing is pinned." : serialize_json(encode(list.pins));
}

}  // namespace reprise
