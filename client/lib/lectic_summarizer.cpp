#include "client/lib/lectic_summarizer.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "base/os/environment.hpp"
#include "base/os/file.hpp"
#include "config/text_file.hpp"
#include "proto/json.hpp"

namespace reprise {
namespace {

/// The keys that say where a request goes, and so where the conversation is sent.
constexpr std::array routing_keys{"provider", "model", "account"};

using Routing = std::map<std::string, std::string>;

/// `base` with `more` on top.
Routing merged(Routing base, const Routing& more) {
  for (const auto& [key, value] : more) base[key] = value;
  return base;
}

std::string scalar_at(const YAML::Node& node, const char* key) {
  return node.IsMap() && node[key] && node[key].IsScalar() ? node[key].Scalar() : std::string();
}

/// `$NAME` and `${NAME}`, as Lectic expands them in an import.
std::string with_variables(std::string_view text) {
  constexpr std::string_view letters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  std::string expanded;
  for (std::size_t at = text.find('$'); at != std::string_view::npos; at = text.find('$')) {
    expanded += text.substr(0, at);
    const bool braced = text.substr(at).starts_with("${");
    text.remove_prefix(at + (braced ? 2 : 1));
    const std::string name(text.substr(0, text.find_first_not_of(letters)));
    text.remove_prefix(std::min(text.size(), name.size() + (braced ? 1 : 0)));
    if (name == "LECTIC_CONFIG") {
      expanded += lectic_config_folder();
    } else {
      expanded += environment(name.c_str()).value_or("$" + name);
    }
  }
  return expanded.append(text);
}

std::optional<fs::path> find_plugin(const std::string& name) {
  std::vector<fs::path> folders = search_path("LECTIC_RUNTIME");
  folders.push_back(lectic_config_folder());
  folders.push_back(locate(lectic_data_place));
  for (const fs::path& folder : folders) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(
             folder, fs::directory_options::follow_directory_symlink, error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
      const fs::path& path = entry->path();
      if (path.filename() == "lectic.yaml" && path.parent_path().filename() == name) return path;
      if (entry.depth() > 8) entry.disable_recursion_pending();
    }
  }
  return std::nullopt;
}

/// Merges configurations as Lectic does: each after its imports, and interlocutors by their names.
class Interlocutors {
 public:
  void add_file(fs::path file) {
    std::error_code error;
    if (fs::is_directory(file, error)) file /= "lectic.yaml";
    if (!fs::exists(file, error) || !seen_.insert(file.lexically_normal()).second) return;
    add(read_text_file(file).text, file.parent_path(), file.string());
  }

  void add(const std::string& yaml, const fs::path& folder, const std::string& place) {
    YAML::Node document;
    try {
      document = YAML::Load(yaml);
    } catch (const YAML::Exception& error) {
      throw std::runtime_error(fmt::format("{}:{}: {}", place, error.mark.line + 1, error.msg));
    }
    if (!document.IsMap()) return;
    for (const YAML::Node& import : document["imports"]) add_import(import, folder);
    for (const YAML::Node& each : document["interlocutors"]) {
      const std::string name = scalar_at(each, "name");
      if (first_listed_.empty()) first_listed_ = name;
      listed_[name] = merged(listed_[name], routing_of(each, folder));
    }
    const YAML::Node single = document["interlocutor"];
    if (const std::string name = scalar_at(single, "name"); !name.empty() && name != single_name_) {
      single_name_ = name;
      single_.clear();
    }
    single_ = merged(single_, routing_of(single, folder));
  }

  /// Nothing if there is no such interlocutor.
  [[nodiscard]] std::optional<Routing> routing(std::string name) const {
    if (name.empty()) name = single_name_.empty() ? first_listed_ : single_name_;
    const auto listed = listed_.find(name);
    if (listed == listed_.end() && name != single_name_) return std::nullopt;
    return merged(listed != listed_.end() ? listed->second : Routing(),
                  name == single_name_ ? single_ : Routing());
  }

 private:
  void add_import(const YAML::Node& import, const fs::path& folder) {
    if (const std::string plugin = scalar_at(import, "plugin"); !plugin.empty()) {
      if (const std::optional<fs::path> file = find_plugin(with_variables(plugin))) add_file(*file);
    } else {
      add_file(folder /
               with_variables(import.IsScalar() ? import.Scalar() : scalar_at(import, "path")));
    }
  }

  static Routing routing_of(const YAML::Node& interlocutor, const fs::path& folder) {
    constexpr std::string_view local =
        "local:";  // A path that starts at the configuration's folder.
    Routing routing;
    for (const char* key : routing_keys) {
      std::string value = scalar_at(interlocutor, key);
      if (const std::size_t at = value.find(local); at == 0 || value.starts_with("file:local:")) {
        value.replace(at, local.size(), (folder / "").string());
      }
      if (!value.empty()) routing[key] = value;
    }
    return routing;
  }

  std::set<fs::path> seen_;
  std::map<std::string, Routing> listed_;
  std::string first_listed_;
  Routing single_;
  std::string single_name_;
};

Routing routing_for(const LecticOrigin& origin) {
  const fs::path folder = origin.folder.empty() ? fs::current_path() : origin.folder;
  Interlocutors interlocutors;
  interlocutors.add_file(lectic_config_folder());
  for (fs::path above = folder;; above = above.parent_path()) {
    std::error_code error;
    const bool found = fs::exists(above / "lectic.yaml", error);
    if (found) interlocutors.add_file(above);
    if (found || !above.has_relative_path()) break;
  }
  interlocutors.add(std::string(origin.header), folder, "the conversation's header");
  return interlocutors.routing(origin.interlocutor).value_or(Routing());
}

/// Lectic ends a header at the first `---` or `...`, even inside a string.
std::string header_value(const std::string& text) {
  std::string value;
  for (const char letter : serialize_json(json::value(text))) {
    const bool doubled = (letter == '-' || letter == '.') && value.ends_with(letter);
    value += doubled ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return value;
}

std::string fence_for(std::string_view text) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  std::string fence(longest + 1, '`');
  return fence;
}

}  // namespace

std::string lectic_document(const LecticOrigin& origin, std::string_view conversation,
                            std::string_view request) {
  // A name of its own is what keeps Lectic from merging in a configured interlocutor's tools.
  std::string header =
      "interlocutor:\n  name: RepriseSummarizer\n  prompt: You summarize conversations.\n  "
      "max_tokens: 8192\n  nocache: true\n";
  for (const auto& [key, value] : routing_for(origin)) {
    header += fmt::format("  {}: {}\n", key, header_value(value));
  }
  return fmt::format("---\n{0}---\n\n{1}\n{2}\n{1}\n\n{3}\n", header, fence_for(conversation),
                     conversation, request);
}

fs::path lectic_config_folder() {
  return locate(lectic_config_place);
}

}  // namespace reprise
