#include "client/mcp/tools.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include <fmt/core.h>

#include "base/os/process.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/connect/connector.hpp"
#include "client/lib/mcp_claim.hpp"
#include "client/recall/report.hpp"
#include "config/host_profile.hpp"

namespace reprise {
namespace {

struct Argument {
  const char* name;
  const char* description;
  bool required = true;
  const char* type = "string";
};

json::object tool_definition(const char* name, const char* description, bool read_only,
                             std::initializer_list<Argument> arguments) {
  json::object properties;
  json::array required;
  for (const Argument& argument : arguments) {
    properties[argument.name] =
        json::object{{"type", argument.type}, {"description", argument.description}};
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

/// A host may send the id of the call or of its session, under a name of its own.
std::vector<std::string> string_members(const json::value& value) {
  std::vector<std::string> strings;
  if (value.is_string()) strings.emplace_back(text_of(value));
  if (!value.is_object()) return strings;
  for (const auto& each : value.get_object())
    std::ranges::move(string_members(each.value()), std::back_inserter(strings));
  return strings;
}

std::string required_text(const json::value& arguments, const char* name) {
  if (!member(arguments, name).is_string())
    throw std::runtime_error(fmt::format("{}: expected a string", name));
  return std::string(text_of(member(arguments, name)));
}

/// It errs towards true, as it takes the pattern to start in any folder. The model then uses the
/// host's own tool, which decides.
bool may_match(std::string_view pattern, const fs::path& file) {
  std::string glob = "*";
  for (const fs::path& part : fs::path(trim(pattern)).relative_path()) {
    if (!is_one_of(part.native(), "~ . .. **") && !part.empty()) glob += "/" + part.string();
    if (part == "**") glob += '*';
  }
  return !is_blank(pattern) && (matches_glob(glob, file) || matches_glob(glob + "/*", file));
}

}  // namespace

McpTools::McpTools()
    : directory_(fs::current_path()),
      own_{.host = "mcp",
           .id = fmt::format("mcp-{:x}-{:x}", current_time(), process_id()),
           .directory = directory_,
           .setup = setup_from(environment)} {}

void McpTools::meet(std::string_view client_name) {
  for (const std::string& host : known_hosts()) {
    if (client_name.starts_with(host)) host_ = host;
  }
}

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
      tool_definition(
          "recall",
          "Search all that this session saw, including what compaction dropped: prompts, answers, "
          "tool calls and results.",
          true,
          {{"query", "An identifier, an error's text, or a few words in any order.", false},
           {"around", "Instead of a query: a place from an earlier result, to read more there.",
            false},
           {"project", "Search the other sessions of this project too.", false, "boolean"}}),
      tool_definition("list_pins", "Read the user's pinned rules, and your own notes.", true, {}),
  };
}

std::string McpTools::call(const json::value& request) {
  const std::string_view tool = text_of(member(request, "name"));
  const json::value& arguments = member(request, "arguments");
  // Anew, since the state may have turned out to be elsewhere after the host started this server.
  constexpr std::chrono::seconds patience{5};
  client_ =
      std::make_unique<Client>(ClientOptions{.timeout = patience, .payload_timeout = patience});
  if (tool == "get_available_skills") return list_skills(arguments);
  if (tool == "list_pins") return list_pins(caller(request));
  if (tool == "recall") return recall_for(request);
  if (tool == "use_skill") {
    const std::string name = required_text(arguments, "skill");
    return client_->call<LoadSkill>({caller(request), name, Invoker::model}).injections.at(0).text;
  }
  if (tool == "read_skill_file") return read_skill_file(arguments);
  if (tool == "pin") {
    SetPin::Params params{.session = caller(request),
                          .text = required_text(arguments, "text"),
                          .author = Author::model};
    if (!text_of(member(arguments, "name")).empty()) params.name = required_text(arguments, "name");
    return fmt::format("Pinned as {}.", client_->call<SetPin>(params).pin.name);
  }
  if (tool == "unpin") {
    client_->call<RemovePin>({.session = caller(request),
                              .name = required_text(arguments, "name"),
                              .author = Author::model});
    return "Removed.";
  }
  throw RpcError(ErrorCode::method_not_found, fmt::format("no tool \"{}\"", tool));
}

std::optional<SessionRef> McpTools::claimant(const json::value& request) {
  const FindClaimant::Params call{
      .claim =
          mcp_claim(text_of(member(request, "name")), member(request, "arguments")).value_or(""),
      .directory = directory_,
      .hints = string_members(member(request, "_meta"))};
  return client_->call<FindClaimant>(call).session;
}

SessionRef McpTools::caller(const json::value& request) {
  if (const auto session = claimant(request)) return *session;
  own_.trusted = client_
                     ->call<ListSkills>(
                         {.directory = directory_, .host = host_, .setup = own_.setup, .limit = 0})
                     .trusted != false;
  return own_;
}

/// Not every host's hook sees a call of recall. The call may then name its session, and otherwise
/// it is taken to come from the host's latest one here. That is a guess, so its masks stay.
RecallScope McpTools::recall_scope(const json::value& request) {
  const auto as_asker = [this](const SessionInfo& session) {
    return RecallScope{with_origins(*client_, {session}), full_name(session)};
  };
  if (const auto session = claimant(request))
    return as_asker(client_->call<GetSession>({*session}));
  for (const std::string& hint : string_members(member(request, "_meta"))) {
    ListSessions::Params named{.limit = 1, .host = host_, .id = hint};
    if (client_->call<ListSessions>(named).sessions.empty()) continue;
    named.directory = directory_;
    const auto here = client_->call<ListSessions>(named).sessions;
    if (here.empty())
      throw std::runtime_error("recall does not reach a session of another project");
    return as_asker(here.front());
  }
  for (const SessionInfo& each :
       client_->call<ListSessions>({.host = host_, .directory = directory_, .children = false})
           .sessions) {
    if (each.host != own_.host) return {with_origins(*client_, {each})};
  }
  throw std::runtime_error(
      "Reprise has followed no session in this project, so there is nothing to recall");
}

std::string McpTools::recall_for(const json::value& request) {
  const json::value& arguments = member(request, "arguments");
  RecallScope scope = recall_scope(request);
  const std::string own = full_name(scope.sessions.front());
  const std::string_view place = text_of(member(arguments, "around"));
  if (member(arguments, "project") == true || !place.empty()) add_project(*client_, scope);
  return recall_report(place.empty() ? recall(*client_, scope, required_text(arguments, "query"))
                                     : read_around(*client_, scope, place),
                       own, "call recall with around: ");
}

std::string McpTools::read_skill_file(const json::value& arguments) {
  const std::string name = required_text(arguments, "skill");
  const std::string file = required_text(arguments, "filename");
  // It may refuse the skill.
  const GetSkill::Result found = client_->call<GetSkill>({.directory = directory_,
                                                          .name = name,
                                                          .host = host_,
                                                          .invoker = Invoker::model,
                                                          .setup = own_.setup});
  const fs::path path = (fs::path(found.skill.path).parent_path() / file).lexically_normal();
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  for (const Connector* host : all_connectors()) {
    if (host->profile->name != host_ || host->guarded_files == nullptr) continue;
    for (const std::string& pattern : host->guarded_files(directory_)) {
      if (!may_match(pattern, path) && !may_match(pattern, real)) continue;
      throw std::runtime_error(
          fmt::format("{}: the user has a rule for such files; use your own tool for reading files",
                      path.string()));
    }
  }
  return client_
      ->call<ReadSkillFile>(
          {.directory = directory_, .name = name, .file = file, .host = host_, .setup = own_.setup})
      .text;
}

std::string McpTools::list_skills(const json::value& arguments) {
  const std::string query(text_of(member(arguments, "query")));
  std::string text;
  for (const SkillInfo& skill : client_
                                    ->call<ListSkills>({.directory = directory_,
                                                        .query = query,
                                                        .host = host_,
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
    list = client_->call<ListPins>({.session = session, .with_global = true, .as_typed = true});
  } catch (const RpcError& error) {
    if (error.code() != ErrorCode::unknown_session) throw;
    list = client_->call<ListPins>({.directory = directory_, .with_global = true});
  }
  // As JSON, so that a note's text cannot pass for another pin.
  return list.pins.empty() ? "Nothing is pinned." : serialize_json(encode(list.pins));
}

}  // namespace reprise
