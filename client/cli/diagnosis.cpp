#include "client/cli/diagnosis.hpp"

#include <fmt/core.h>

#include "base/os/filter.hpp"
#include "base/os/process.hpp"
#include "client/cli/format.hpp"
#include "client/lib/spool.hpp"

namespace reprise {
namespace {

/// A daemon that a client starts has nowhere to print, so this asks another.
std::string cause_of(const Unavailable& error) {
  if (dynamic_cast<const DaemonFailed*>(&error) == nullptr) return error.what();
  try {
    run_filter({.command = {sibling_program("reprised"), "--check"},
                .time_limit = std::chrono::seconds(5),
                .most_output = 1024},
               "");
  } catch (const FilterFailed& failure) {
    return fmt::format("the daemon {}", failure.what());
  }
  return "the daemon ended without answering; try again, or run `reprised` to watch it";
}

}  // namespace

std::string diagnose(const Unavailable& error) {
  std::string cause = cause_of(error);
  const auto waiting = static_cast<std::int64_t>(count_spooled(Paths::from_environment().spool()));
  if (waiting == 0) return cause;
  return fmt::format("{} ({} spooled for it)", cause, counted(waiting, "event"));
}

}  // namespace reprise
