// The input's first line is the name of one of the `host_files` below. The rest is that file.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <boost/json/parse.hpp>
#include <yaml-cpp/yaml.h>

#include "base/text/lines.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/connect/program.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/hosts/codex/host.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "client/hosts/lectic/host.hpp"
#include "client/setup/host_settings.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/home.hpp"
#include "tests/fuzz/targets.hpp"

namespace reprise::fuzz {
namespace {

/// A real host's dozen events take the same paths as these two, and ten times as long.
Rewriter two_event_rewriter() {
  return json_hooks_rewriter([] {
    const json::object group{{"hooks", json::array(1, hook_handler("any", 1))}};
    return json::object{{"Start", group}, {"Stop", group}};
  });
}

constexpr Connector two_event_connector{
    .connect = [] { return adding(home_folder() / "any.json", two_event_rewriter()); },
    .disconnect = [] { return removing(home_folder() / "any.json", two_event_rewriter()); },
    .obstacles = [] { return unless_plain_json(home_folder() / "any.json", ByteOrderMark::taken); },
    .program_in = program_in_hooks};

struct HostFile {
  std::string_view name;
  const Connector* connector;
  SkillPolicy (*policy)(const fs::path&, const Environment&,
                        const Files&) = nullptr;  ///< What a hook reads from it.
};

SkillPolicy claude_code_policy(const fs::path& project, const Environment& variables,
                               const Files& files) {
  return hosts::claude_code::policy(project, {}, variables, files);
}

constexpr std::array host_files{
    HostFile{"any.json", &two_event_connector},
    HostFile{".claude/settings.json", &hosts::claude_code::connector, claude_code_policy},
    HostFile{".codex/hooks.json", &hosts::codex::connector},
    HostFile{".codex/config.toml", &hosts::codex::connector, hosts::codex::policy},
    HostFile{".gemini/settings.json", &hosts::gemini_cli::connector, hosts::gemini_cli::policy},
    HostFile{".config/lectic/lectic.yaml", &hosts::lectic::connector}};

/// The edit, or nothing if it is refused.
std::optional<Edit> planned(Edit (*plan)()) {
  try {
    return plan();
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).starts_with(home_folder().native()),
            "a refusal names the file", error.what());
    return std::nullopt;
  }
}

bool is_subsequence(std::string_view part, std::string_view whole) {
  for (const char letter : whole) {
    if (part.starts_with(letter)) part.remove_prefix(1);
  }
  return part.empty();
}

/// The comments of a JSON file, without their blanks.
std::string comments_in(std::string_view text) {
  const std::string code = with_blank_comments(text);
  std::string comments;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != code.at(at)) comments += text[at];
  }
  return comments;
}

/// Removes Reprise's groups, and its handlers in the user's groups.
void keep_users_groups(json::array& groups) {
  groups.erase(std::ranges::remove_if(groups, is_own_group).begin(), groups.end());
  for (json::value& group : groups) {
    if (!member(group, "hooks").is_array()) continue;
    json::array& handlers = group.at("hooks").as_array();
    handlers.erase(std::ranges::remove_if(handlers, is_own_handler).begin(), handlers.end());
  }
}

/// What a host reads from a JSON file, without Reprise's hooks and without empty lists of hooks.
/// It works on values, where the editor works on text. Nothing if the file is not JSON.
std::optional<std::string> users_part_of_json(std::string_view text) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  boost::system::error_code error;
  json::value root = json::parse(trim(text).empty() ? "{}" : with_blank_comments(text), error);
  if (error) return std::nullopt;
  if (member(root, "hooks").is_object()) {
    json::object events;
    for (json::key_value_pair& event : root.at("hooks").as_object()) {
      if (event.value().is_array()) keep_users_groups(event.value().get_array());
      if (event.value() != json::array()) events.insert(event);
    }
    root.at("hooks") = events;
    if (events.empty()) root.as_object().stable_erase("hooks");
  }
  return serialize_json(root);
}

/// The places of Reprise's entries in a list of a YAML file.
std::vector<int> own_places(const std::string& yaml, const char* key) {
  std::vector<int> places;
  const YAML::Node document = YAML::Load(yaml);
  if (!document[key] || !document[key].IsSequence()) return places;
  for (int place = 0; const YAML::Node& entry : document[key]) {
    if (entry.IsMap() && entry["by"] && entry["by"].Scalar() == "reprise") places.push_back(place);
    ++place;
  }
  return places;
}

/// The YAML editor refuses by itself to change what the user's part means.
void check_meaning(const Edit& edit) {
  if (edit.file.extension() != ".json") return;
  const auto before = users_part_of_json(edit.before.value_or(""));
  require(!before || before == users_part_of_json(edit.after.value_or("")),
          "an edit keeps the user's settings", edit.after.value_or(""));
}

void check_connected(const Connector& connector, const Edit& edit) {
  const std::string text = edit.after.value_or("");
  const std::optional<Edit> again = planned(connector.connect);
  require(again && !again->changes(), "connecting twice is the same as once", text);
  require(connector.program_in(text) == hook_program(), "the file runs Reprise's hook", text);
  require(!edit.is_original || is_subsequence(trim(edit.before.value_or("")), text),
          "connecting only adds", text);
  if (edit.file.extension() == ".yaml") {
    require(own_places(text, "hooks") == std::vector{0, 1} &&
                own_places(text, "macros") == std::vector{0},
            "Lectic finds Reprise's entries", text);
  }
  check_meaning(edit);
  connector.obstacles();
}

/// Returns the text that disconnecting would leave.
std::optional<std::string> disconnected(const Connector& connector) {
  const std::optional<Edit> edit = planned(connector.disconnect);
  if (!edit) broken("what was connected can be disconnected");
  check_meaning(*edit);
  const std::string text = edit->after.value_or("");
  require(edit->file.extension() != ".yaml" ||
              (own_places(text, "hooks").empty() && own_places(text, "macros").empty()),
          "disconnecting leaves no entry", text);
  return edit->after;
}

void check_disconnecting(const Connector& connector, const Edit& edit) {
  const std::optional<std::string> restored = disconnected(connector);
  if (edit.before && !edit.is_original) return;  // It had entries of Reprise's already.
  require(restored == edit.before, "disconnecting gives back the bytes", restored.value_or(""));

  fs::remove(backup_of(edit.file));  // It is of as little use once the user has changed the file.
  const std::string edited = disconnected(connector).value_or("");
  require(edit.file.extension() != ".json" ||
              comments_in(edited) == comments_in(edit.before.value_or("")),
          "disconnecting keeps the user's comments", edited);
}

}  // namespace

void settings(std::string_view input) {
  const auto* file = std::ranges::find(host_files, take_line(input), &HostFile::name);
  if (file == host_files.end()) return;
  const Home home;
  home.write(file->name, input);
  if (file->policy != nullptr) file->policy(home.project(), environment, disk());

  const Connector& connector = *file->connector;
  if (const std::optional<Edit> removal = planned(connector.disconnect)) {
    check_meaning(*removal);
  } else {
    require(!file->name.ends_with(".json") || !users_part_of_json(input),
            "any JSON file can be disconnected");
  }
  const std::optional<Edit> edit = planned(connector.connect);
  if (!edit) return;
  apply(*edit);
  check_connected(connector, *edit);
  check_disconnecting(connector, *edit);
}

}  // namespace reprise::fuzz
