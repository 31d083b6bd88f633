#include "daemon/rpc/live_settings.hpp"

#include <utility>

#include "config/settings_reader.hpp"
#include "daemon/rpc/log.hpp"

namespace reprise {

LiveSettings::LiveSettings(std::filesystem::path file, WatchFactory make_watch)
    : file_(std::move(file)), make_watch_(std::move(make_watch)) {}

void LiveSettings::refresh() {
  if (watch_ && !watch_->stale()) return;
  watch_ = make_watch_();
  watch_->add_path(file_);
  try {
    configuration_ = read_settings(file_);
    problem_.reset();
  } catch (const SettingsError& error) {
    Problem problem{.path = error.place(), .reason = error.cause()};
    if (problem != problem_) log_line(error.what());
    problem_ = std::move(problem);
  }
}

}  // namespace reprise
