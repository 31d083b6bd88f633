// The user's settings as plain values. config.toml explains each one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/problem.hpp"

namespace reprise {

enum class CatalogMode : std::uint8_t { full, brief, unlisted, off };

struct SkillSettings {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> exclude;
  std::optional<CatalogMode> catalog;  ///< Unset: the host's profile decides.
  std::optional<bool> suggest;         ///< The same.
  bool superpowers = false;

  bool operator==(const SkillSettings&) const = default;
};

struct ReplaySettings {
  bool restore_skills = true;
  bool task_state = true;
  bool user_words = true;
  bool announce = true;
  std::int64_t user_words_tokens = 3000;
  std::int64_t budget_tokens = 32'000;
  std::vector<std::string> always;
  std::vector<std::string> never;

  bool operator==(const ReplaySettings&) const = default;
};

struct CompactionSettings {
  std::int64_t limit_tokens = 200'000;
  std::map<std::string, std::int64_t> models;  ///< The limit for the models that a glob matches.
  std::vector<std::string> summarizer{"lectic", "--format", "clean"};
  std::int64_t timeout_s = 120;
  std::optional<std::filesystem::path> prompt_file;
  std::string guidance;
  bool warn_when_full = false;

  bool operator==(const CompactionSettings&) const = default;
};

struct PinSettings {
  std::int64_t total_tokens = 8'000;

  bool operator==(const PinSettings&) const = default;
};

struct RetentionSettings {
  std::int64_t idle_days = 90;

  bool operator==(const RetentionSettings&) const = default;
};

struct OffSettings {
  /// Paths or globs as they are written, and then the real paths that they stand for.
  std::vector<std::filesystem::path> folders;

  /// Whether `directory` is one of them or lies in one. It does not look at the disk.
  [[nodiscard]] bool covers(const std::filesystem::path& directory) const;

  bool operator==(const OffSettings&) const = default;
};

/// The settings that apply to one host.
struct Settings {
  SkillSettings skills;
  ReplaySettings replay;
  CompactionSettings compaction;
  PinSettings pins;
  RetentionSettings retention;
  OffSettings off;

  bool operator==(const Settings&) const = default;
};

/// A whole settings file.
struct Configuration {
  Settings general;
  std::map<std::string, Settings, std::less<>> hosts;  ///< `general` with each host's overrides.
  std::vector<Problem> problems;  ///< Each has the path "file:line", or the file alone.
  bool is_unreadable = false;     ///< Not one key could be read.

  [[nodiscard]] const Settings& for_host(std::string_view host) const {
    const auto found = hosts.find(host);
    return found != hosts.end() ? found->second : general;
  }
};

}  // namespace reprise
