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

SettingsError error_at(const fs::path& file, const toml::source_region& where,
                       std::string_view cause) {
  return {fmt::format("{}:{}", file.string(), where.begin.line), std::string(cause)};
}

/// Reads the keys of one table, and remembers which were asked for to tell the unknown ones.
class TableReader {
 public:
  TableReader(const toml::table& table, std::string prefix, const fs::path& file)
      : table_(table), prefix_(std::move(prefix)), file_(file) {}

  template <class T>
  void read(const std::string& key, T& out) {
    if (const toml::node* node = take(key)) convert(*node, key, out);
  }

  void read_command(const std::string& key, std::vector<std::string>& out) {
    const toml::node* node = take(key);
    if (node == nullptr) return;
    convert(*node, key, out);
    if (out.empty() || out.front().empty()) expected(*node, key, "a program and its arguments");
    if (out.front().starts_with("~/")) out.front().replace(0, 1, home_folder());
  }

  /// Calls `read_table` for the table at `key`, if there is one, and refuses what it left unread.
  template <class Function>
  void section(const std::string& key, const Function& read_table) {
    const toml::node* node = take(key);
    if (node == nullptr) return;
    if (!node->is_table()) expected(*node, key, fmt::format("a section, [{}{}]", prefix_, key));
    TableReader inner(*node->as_table(), prefix_ + key + ".", file_);
    read_table(inner);
    inner.refuse_unknown_keys();
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    for (const auto& entry : table_) keys.push_back(ascii_lower(entry.first.str()));
    return keys;
  }

  void refuse_unknown_keys() const {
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

  [[noreturn]] void fail(const toml::node& node, std::string_view cause) const {
    throw error_at(file_, node.source(), cause);
  }

  [[noreturn]] void expected(const toml::node& node, std::string_view key,
                             std::string_view what) const {
    fail(node, fmt::format("{}{} must be {}", prefix_, key, what));
  }

  void convert(const toml::node& node, std::string_view key, bool& out) const {
    if (!node.is_boolean()) expected(node, key, "true or false, without quotes");
    out = node.value_or(false);
  }

  void convert(const toml::node& node, std::string_view key, std::int64_t& out) const {
    constexpr std::int64_t largest = 1'000'000'000;
    out = node.is_integer() ? node.value_or(std::int64_t{0}) : 0;
    if (out < 1 || out > largest) {
      expected(node, key, fmt::format("a whole number from 1 to {}, without quotes", largest));
    }
  }

  void convert(const toml::node& node, std::string_view key, std::string& out) const {
    if (!node.is_string()) expected(node, key, "text in quotes");
    out = node.value_or(std::string());
  }

  void convert(const toml::node& node, std::string_view key, fs::path& out) const {
    const std::string text = node.value_or(std::string());
    if (text.empty()) expected(node, key, "a path in quotes");
    const bool from_home = text == "~" || text.starts_with("~/");
    out =
        from_home ? fs::path(home_folder().string() + text.substr(1)) : file_.parent_path() / text;
  }

  void convert(const toml::node& node, std::string_view key, CatalogMode& out) const {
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
      return;
    }
    expected(node, key, R"("full", "brief", "unlisted" or "off")");
  }

  template <class T>
  void convert(const toml::node& node, std::string_view key, std::optional<T>& out) const {
    convert(node, key, out.emplace());
  }

  template <class T>
  void convert(const toml::node& node, std::string_view key, std::vector<T>& out) const {
    if (!node.is_array()) expected(node, key, R"(a list, such as ["a", "b"])");
    out.clear();
    for (const toml::node& element : *node.as_array()) {
      const std::string element_key = fmt::format("{}[{}]", key, out.size());
      convert(element, element_key, out.emplace_back());
    }
  }

  const toml::table& table_;
  std::string prefix_;
  const fs::path& file_;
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
    table.read("task_state", settings.replay.task_state);
    table.read("user_words", settings.replay.user_words);
    table.read("user_words_tokens", settings.replay.user_words_tokens);
    table.read("announce", settings.replay.announce);
    table.read("budget_tokens", settings.replay.budget_tokens);
    table.read("always", settings.replay.always);
    table.read("never", settings.replay.never);
  });
  reader.section("compaction", [&](TableReader& table) {
    table.read("limit_tokens", settings.compaction.limit_tokens);
    table.section("models", [&](TableReader& models) {
      for (const std::string& glob : models.keys())
        models.read(glob, settings.compaction.models[glob]);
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
    std::error_code error;
    if (const fs::path real = fs::canonical(written, error); !error) add_once(off.folders, real);
  }
}

toml::table parse_toml(std::string_view text, const fs::path& file) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw error_at(file, error.source(), error.description());
  }
}

}  // namespace

Configuration parse_settings(std::string_view text, const fs::path& file) {
  const toml::table document = parse_toml(text, file);
  Configuration configuration;
  TableReader top(document, "", file);
  read_sections(top, configuration.general);
  top.section("hosts", [&](TableReader& hosts) {
    for (const std::string& host : hosts.keys()) {
      Settings& settings = configuration.hosts[host] = configuration.general;
      hosts.section(host, [&](TableReader& overrides) { read_sections(overrides, settings); });
    }
  });
  top.refuse_unknown_keys();
  return configuration;
}

Configuration read_settings(const fs::path& file) {
  try {
    Configuration configuration = parse_settings(read_text_file(file).text, file);
    add_real_paths(configuration.general.off);
    for (auto& [host, settings] : configuration.hosts) add_real_paths(settings.off);
    return configuration;
  } catch (const FileError& error) {
    if (error.missing()) return {};
    throw SettingsError(file.string(), error.cause());
  }
}

Configuration settings_or_defaults(const fs::path& file) {
  // Most users have none, and the first exception costs a hook a tenth of its time.
  if (std::error_code error; !fs::exists(file, error)) return {};
  try {
    return read_settings(file);
  } catch (const SettingsError&) {
    return {};
  }
}

}  // namespace reprise
