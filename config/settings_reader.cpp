#include "config/settings_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/os/environment.hpp"
#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/names.hpp"
#include "config/text_file.hpp"

namespace reprise {
namespace {

Problem problem_at(const fs::path& file, const toml::source_region& where, std::string_view cause) {
  return {fmt::format("{}:{}", file.string(), where.begin.line), std::string(cause)};
}

/// Reads the keys of one table, and remembers which were asked for to tell the unknown ones.
class TableReader {
 public:
  TableReader(const toml::table& table, std::string prefix, const fs::path& file,
              std::vector<Problem>& problems)
      : table_(table), prefix_(std::move(prefix)), file_(file), problems_(problems) {}

  /// A bad value leaves `out` as it is.
  template <class T>
  void read(const std::string& key, T& out) {
    const toml::node* node = take(key);
    if (T value{}; node != nullptr && convert(*node, key, value)) out = std::move(value);
  }

  /// For a switch that lets text be stored, which a bad value turns off.
  void read_consent(const std::string& key, bool& out) {
    if (const toml::node* node = take(key); node != nullptr && !convert(*node, key, out))
      out = false;
  }

  void read_command(const std::string& key, std::vector<std::string>& out) {
    const toml::node* node = take(key);
    if (node == nullptr) return;
    const toml::array* words = node->as_array();
    if (words == nullptr || !words->is_homogeneous(toml::node_type::string) ||
        words->front().value_or(std::string()).empty()) {
      complain(*node, key, R"(a program and its arguments, such as ["a", "b"])");
      return;
    }
    out.clear();
    convert(*node, key, out);
    if (out.front().starts_with("~/")) out.front().replace(0, 1, home_folder());
  }

  /// Calls `read_table` for the table at `key`, if there is one, and reports what it left unread.
  template <class Function>
  void section(const std::string& key, const Function& read_table) {
    const toml::node* node = take(key);
    if (node == nullptr) return;
    if (!node->is_table()) {
      complain(*node, key, fmt::format("a section, [{}{}]", prefix_, key));
      return;
    }
    TableReader inner(*node->as_table(), prefix_ + key + ".", file_, problems_);
    read_table(inner);
    inner.report_unknown_keys();
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    for (const auto& entry : table_) keys.push_back(ascii_lower(entry.first.str()));
    return keys;
  }

  void report_unknown_keys() const {
    for (const auto& [key, node] : table_) {
      if (std::ranges::find(known_, ascii_lower(key.str())) != known_.end()) continue;
      const std::vector<std::string> near = near_names(key.str(), known_);
      fail(node, fmt::format("unknown key \"{}\" ({})", key.str(),
                             near.empty() ? "this place takes " + comma_separated(known_)
                                          : fmt::format("did you mean \"{}\"?", near.front())));
    }
  }

 private:
  const toml::node* take(const std::string& key) {
    known_.push_back(key);
    const toml::node* found = nullptr;
    for (const auto& [written, node] : table_) {
      if (ascii_lower(written.str()) != key) continue;
      if (found != nullptr) fail(node, fmt::format("{}{} is set twice", prefix_, key));
      found = &node;
    }
    return found;
  }

  void fail(const toml::node& node, std::string_view cause) const {
    add_once(problems_, problem_at(file_, node.source(), cause));
  }

  void complain(const toml::node& node, std::string_view key, std::string_view what) const {
    fail(node, fmt::format("{}{} must be {}", prefix_, key, what));
  }

  /// Complains, and returns false.
  [[nodiscard]] bool expected(const toml::node& node, std::string_view key,
                              std::string_view what) const {
    complain(node, key, what);
    return false;
  }

  bool convert(const toml::node& node, std::string_view key, bool& out) const {
    out = node.value_or(false);
    return node.is_boolean() || expected(node, key, "true or false, without quotes");
  }

  bool convert(const toml::node& node, std::string_view key, std::int64_t& out) const {
    constexpr std::int64_t largest = 1'000'000'000;
    out = node.is_integer() ? node.value_or(std::int64_t{0}) : 0;
    return (out >= 1 && out <= largest) ||
           expected(node, key, fmt::format("a whole number from 1 to {}, without quotes", largest));
  }

  bool convert(const toml::node& node, std::string_view key, std::string& out) const {
    out = node.value_or(std::string());
    return node.is_string() || expected(node, key, "text in quotes");
  }

  bool convert(const toml::node& node, std::string_view key, fs::path& out) const {
    const std::string text = node.value_or(std::string());
    const bool from_home = text == "~" || text.starts_with("~/");
    out =
        from_home ? fs::path(home_folder().string() + text.substr(1)) : file_.parent_path() / text;
    return !text.empty() || expected(node, key, "a path in quotes");
  }

  bool convert(const toml::node& node, std::string_view key, CatalogMode& out) const {
    static constexpr std::array<std::pair<std::string_view, CatalogMode>, 4> modes{{
        {"full", CatalogMode::full},
        {"brief", CatalogMode::brief},
        {"unlisted", CatalogMode::unlisted},
        {"off", CatalogMode::off},
    }};
    const std::string word = ascii_lower(trim(node.value_or(std::string())));
    for (const auto& [name, mode] : modes) {
      if (name != word) continue;
      out = mode;
      return true;
    }
    return expected(node, key, R"("full", "brief", "unlisted" or "off")");
  }

  template <class T>
  bool convert(const toml::node& node, std::string_view key, std::optional<T>& out) const {
    return convert(node, key, out.emplace());
  }

  /// A list keeps its good elements, and a lone value stands for a list of it.
  template <class T>
  bool convert(const toml::node& node, std::string_view key, std::vector<T>& out) const {
    if (node.is_string()) return convert(node, key, out.emplace_back());
    if (!node.is_array()) return expected(node, key, R"(a list, such as ["a", "b"])");
    std::size_t index = 0;
    for (const toml::node& element : *node.as_array()) {
      if (T value; convert(element, fmt::format("{}[{}]", key, index++), value))
        out.push_back(std::move(value));
    }
    return true;
  }

  const toml::table& table_;
  std::string prefix_;
  const fs::path& file_;
  std::vector<Problem>& problems_;
  std::vector<std::string> known_;
};

void read_sections(TableReader& reader, Settings& settings) {
  reader.section("skills", [&](TableReader& table) {
    table.read("paths", settings.skills.paths);
    table.read("exclude", settings.skills.exclude);
    table.read("catalog", settings.skills.catalog);
    table.read("suggest", settings.skills.suggest);
    table.read("superpowers", settings.skills.superpowers);
  });
  reader.section("replay", [&](TableReader& table) {
    table.read("restore_skills", settings.replay.restore_skills);
    table.read_consent("task_state", settings.replay.task_state);
    table.read_consent("user_words", settings.replay.user_words);
    table.read("user_words_tokens", settings.replay.user_words_tokens);
    table.read("announce", settings.replay.announce);
    table.read("budget_tokens", settings.replay.budget_tokens);
    table.read("always", settings.replay.always);
    table.read("never", settings.replay.never);
  });
  reader.section("compaction", [&](TableReader& table) {
    table.read("limit_tokens", settings.compaction.limit_tokens);
    table.section("models", [&](TableReader& models) {
      for (const std::string& glob : models.keys()) {
        std::optional<std::int64_t> limit;
        models.read(glob, limit);
        if (limit) settings.compaction.models[glob] = *limit;
      }
    });
    table.read_command("summarizer", settings.compaction.summarizer);
    table.read("timeout_s", settings.compaction.timeout_s);
    table.read("prompt_file", settings.compaction.prompt_file);
    table.read("guidance", settings.compaction.guidance);
    table.read("warn_when_full", settings.compaction.warn_when_full);
  });
  reader.section(
      "pins", [&](TableReader& table) { table.read("total_tokens", settings.pins.total_tokens); });
  reader.section("retention", [&](TableReader& table) {
    table.read("idle_days", settings.retention.idle_days);
  });
  reader.section("off", [&](TableReader& table) { table.read("folders", settings.off.folders); });
}

void add_real_paths(OffSettings& off) {
  for (const fs::path& written : std::vector(off.folders)) {
    std::vector<fs::path> paths = expand_pattern(written);
    paths.push_back(written);  // It may have brackets in its name, or not exist yet.
    for (const fs::path& path : paths) {
      std::error_code error;
      if (const fs::path real = fs::weakly_canonical(path, error); !error)
        add_once(off.folders, real);
    }
  }
}

}  // namespace

Configuration parse_settings(std::string_view text, const fs::path& file) {
  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    return unreadable_settings(problem_at(file, error.source(), error.description()));
  }
  Configuration configuration;
  TableReader top(document, "", file, configuration.problems);
  read_sections(top, configuration.general);
  top.section("hosts", [&](TableReader& hosts) {
    for (const std::string& host : hosts.keys()) {
      Settings& settings = configuration.hosts[host] = configuration.general;
      hosts.section(host, [&](TableReader& overrides) { read_sections(overrides, settings); });
    }
  });
  top.report_unknown_keys();
  return configuration;
}

Configuration read_settings(const fs::path& file) {
  // Most users have none, and the first exception costs a hook a tenth of its time.
  if (std::error_code error; !fs::exists(file, error) && !error) return {};
  try {
    Configuration configuration = parse_settings(read_text_file(file).text, file);
    add_real_paths(configuration.general.off);
    for (auto& [host, settings] : configuration.hosts) add_real_paths(settings.off);
    return configuration;
  } catch (const FileError& error) {
    return error.missing() ? Configuration() : unreadable_settings({file, error.cause()});
  }
}

Configuration unreadable_settings(Problem problem, Configuration known) {
  const auto store_no_text = [](ReplaySettings& replay) {
    replay.user_words = replay.task_state = false;
  };
  store_no_text(known.general.replay);
  for (auto& [host, settings] : known.hosts) store_no_text(settings.replay);
  known.problems = {std::move(problem)};
  known.is_unreadable = true;
  return known;
}

}  // namespace reprise
