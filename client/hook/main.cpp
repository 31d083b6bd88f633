#include <algorithm>
#include <cstdio>
#include <exception>
#include <span>

#include "base/os/ancestry.hpp"
#include "base/os/process.hpp"
#include "base/os/signals.hpp"
#include "base/os/stdio.hpp"
#include "base/text/lines.hpp"
#include "client/hook/adapter.hpp"
#include "client/hook/connected_daemon.hpp"
#include "client/hook/guard.hpp"
#include "client/hook/off_note.hpp"
#include "client/hook/part_order.hpp"
#include "client/setup/command.hpp"
#include "client/transcript/rows.hpp"
#include "config/settings_reader.hpp"
#include "config/switch.hpp"
#include "proto/version.hpp"

namespace reprise {
namespace {

std::string usage() {
  std::string text =
      "usage: reprise-hook HOST [EVENT] [--part N], as `reprise connect` sets it up. Hosts:";
  for (const Adapter* adapter : all_adapters()) text.append(" ").append(adapter->profile->name);
  return text;
}

const Adapter& adapter_of(std::string_view host) {
  for (const Adapter* adapter : all_adapters()) {
    if (adapter->profile->name == host) return *adapter;
  }
  throw std::runtime_error(usage());
}

HookEvent event_for(const Adapter& adapter, std::span<char*> arguments) {
  std::error_code ignored;  // The host's folder may be gone, and most hosts name it in the input.
  HookEvent event{.variables = environment,
                  .terminals = terminals_of_shared_server(*adapter.profile),
                  .directory = fs::current_path(ignored),
                  .time = current_time(),
                  .process = process_id(),
                  .host_process = parent_process_id(),
                  .arguments_of = arguments_of,
                  .is_attended = [&adapter] { return is_run_attended(*adapter.profile); }};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (std::string_view(arguments[i]) == "--part" && i + 1 < arguments.size()) {
      event.part = parse_count(arguments[++i]);
    } else {
      event.name = arguments[i];
    }
  }
  if (adapter.has_input(event.name)) event.input = read_input();
  return event;
}

fs::path session_folder(const HostProfile& host, const HookEvent& event) {
  if (const auto named = event.variables(std::string(host.project_variable).c_str())) return *named;
  return event.directory / text_of(member(parse_row(event.input), "cwd"));
}

void read_to_the_end(const Adapter& adapter, HookEvent event, const Settings& settings) {
  event.name = catch_up_event;
  Client client({.autostart = false, .payload_timeout = std::chrono::minutes(10)});
  ConnectedDaemon daemon(client, settings);
  adapter.run({event, disk(), daemon});
}

void run(std::span<char*> arguments) {
  const std::string_view host = arguments.empty() ? "" : arguments[0];
  if (host == "--version" || host == "--help" || environment(probe_variable)) {
    write_output((host == "--help" ? usage() : "reprise-hook " + std::string(version())) + "\n");
    return;
  }
  const bool is_plugins = arguments.size() == 2 && arguments[1] == guard_event;
  const Adapter guard{.profile = &profile_of(host), .run = guard_for_plugin};
  const Adapter& adapter = is_plugins ? guard : adapter_of(host);
  if (inside_summarizer()) return;

  HookEvent event = event_for(adapter, arguments.subspan(1));
  Client client({.one_event = true});
  event.rules_matching = [&](SessionRef session, const CallSubject& call) {
    // The model's `cd` must not take it out of its project's rules.
    if (const auto folder = environment(std::string(adapter.profile->project_variable).c_str()))
      session.directory = folder;
    return rules_matching(client.options().paths.rules(), session, call);
  };
  const Configuration configuration = read_settings(client.options().paths.settings);
  const Settings& settings = configuration.for_host(host);
  if (is_switched_off(event.variables, *adapter.profile) ||
      adapter.is_in_terminal_that_is_off(event) ||
      (!settings.off.folders.empty() &&
       is_off_in(settings, session_folder(*adapter.profile, event)))) {
    note_off(adapter, event);
    return;
  }
  ConnectedDaemon daemon(client, settings);
  const Output output = adapter.run({event, disk(), daemon, settings.replay.announce});
  if (output.part)
    wait_for_earlier_part(*output.part, event, client.options().paths.state / "turns");
  if (!write_output(output.text) && output.if_lost) output.if_lost();
  if (output.is_behind && fork_into_background()) read_to_the_end(adapter, event, settings);
}

}  // namespace
}  // namespace reprise

/// Always 0: to a host, any other code means "block this turn".
int main(int argc, char** argv) {
  reprise::ignore_broken_pipes();
  reprise::keep_exit_statuses();
  try {
    reprise::run(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
  } catch (const std::exception& error) {
    static_cast<void>(
        std::fprintf(stderr, "reprise-hook: %s\n", reprise::one_line(error.what()).c_str()));
  }
  return 0;
}
