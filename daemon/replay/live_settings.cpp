#include "daemon/replay/live_settings.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/names.hpp"
#include "config/host_profile.hpp"
#include "config/settings_reader.hpp"
#include "config/summary_prompt.hpp"
#include "config/text_file.hpp"
#include "daemon/replay/log.hpp"

namespace reprise {
namespace {

/// Adds to `problems` if it has to fall back on the built-in prompt.
std::string prompt_of(const CompactionSettings& settings, std::vector<Problem>& problems) {
  if (!settings.prompt_file) return std::string(default_summary_prompt());
  std::string cause = "it is empty";
  try {
    std::string prompt = read_text_file(*settings.prompt_file).text;
    if (!is_blank(prompt)) return prompt;
  } catch (const FileError& error) {
    cause = error.cause();
  }
  add_once(problems, {*settings.prompt_file,
                      cause + "; the built-in prompt is used for compaction.prompt_file"});
  return std::string(default_summary_prompt());
}

}  // namespace

LiveSettings::LiveSettings(std::filesystem::path file, WatchFactory make_watch)
    : file_(std::move(file)), make_watch_(std::move(make_watch)) {}

void LiveSettings::refresh() {
  if (watch_ && !watch_->stale()) return;
  watch_ = make_watch_();
  watch_->add_path(file_);
  Configuration read = read_settings(file_);
  if (read.problems != configuration_.problems) {
    for (const Problem& each : read.problems) log_line(each.path + ": " + each.reason);
  }
  configuration_ = read.is_unreadable ? unreadable_settings(read.problems.front(), configuration_)
                                      : std::move(read);
}

std::optional<std::string> LiveSettings::warning() const {
  if (configuration_.problems.empty()) return std::nullopt;
  const Problem& first = configuration_.problems.front();
  return one_line(fmt::format(
      "Reprise {}: {}: {}.",
      configuration_.is_unreadable
          ? "cannot read its settings, and keeps none of your words or the task until it can"
          : "cannot use a setting",
      first.path, first.reason));
}

Summarizer LiveSettings::summarizer(std::string_view host) const {
  const CompactionSettings& settings = for_host(host).compaction;
  std::vector<Problem> shown_by_status;
  return {settings.summarizer, prompt_of(settings, shown_by_status), settings.timeout_s};
}

std::vector<Problem> LiveSettings::problems() const {
  std::vector<Problem> problems = configuration_.problems;
  prompt_of(configuration_.general.compaction, problems);
  for (const auto& [host, settings] : configuration_.hosts) {
    prompt_of(settings.compaction, problems);
    // Any name may be a host, so this cannot be an error.
    const std::vector<std::string> near = near_names(host, known_hosts());
    if (near.empty() || near.front() == host) continue;
    problems.push_back({file_, fmt::format("[hosts.{}] is for no known host (did you mean \"{}\"?)",
                                           host, near.front())});
  }
  return problems;
}

}  // namespace reprise
