// An adapter turns one hook's event into facts, and their answers into what the host is to inject.
// It is a function of its Hook: it reads no stream, variable, clock or file by itself.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/hook/daemon.hpp"
#include "client/transcript/files.hpp"
#include "config/host_profile.hpp"
#include "config/rules.hpp"
#include "config/runs.hpp"
#include "config/switch.hpp"

namespace reprise {

/// All that a host tells a hook.
struct HookEvent {
  std::string_view name;  ///< From the command line. Empty for a host that names it in `input`.
  /// Where one event runs several hooks, to get around a cap on each: which of them this is.
  std::optional<std::int64_t> part;
  std::string input;
  Environment variables;
  std::vector<HostTerminal> terminals;  ///< Where `variables` are those of a shared server.
  fs::path directory;
  Timestamp time = 0;
  std::int64_t process = 0;
  std::int64_t host_process = 0;
  /// The words that a process was started with, each ended by a null.
  std::function<std::string(int process)> arguments_of = [](int) { return std::string(); };
  /// As the function of that name.
  std::function<std::vector<Rule>(const SessionRef&, const CallSubject&)> rules_matching =
      [](const SessionRef&, const CallSubject&) { return std::vector<Rule>(); };
  /// As `is_run_attended`.
  std::function<std::optional<bool>()> is_attended = [] { return std::optional<bool>(); };
};

/// No host's event, but `reprise`'s own: it asks an adapter to report what the host's record has
/// gained, since a turn that ends in an error may run no hook. The input has `session_id`, `cwd`
/// and `transcript_path`.
inline constexpr std::string_view catch_up_event = "CatchUp";

struct Hook {
  const HookEvent& event;
  const Files& files;
  Daemon& daemon;
  bool announces = true;      ///< The user wants to be told what came back.
  bool may_read_much = true;  ///< Of the record, for as long as the deadline allows.
};

/// One of several hooks whose outputs a host puts together in the order that they end.
struct PartOfReplay {
  std::uint64_t replay = 0;  ///< The same for all of them, and for no others.
  std::int64_t part = 0;     ///< From 1.
};

struct Output {
  std::string text;
  std::function<void()> if_lost;  ///< Called, if it is set, when the text could not be printed.
  std::optional<PartOfReplay> part;
  bool is_behind = false;  ///< Time ran out before the record's end, so it is read on afterwards.
};

struct Adapter {
  const HostProfile* profile = nullptr;
  /// It may throw: the hook then prints nothing, and still exits with 0.
  Output (*run)(const Hook&) = nullptr;
  /// Whether the host writes to the standard input of this event's hook.
  bool (*has_input)(std::string_view event) = [](std::string_view) { return true; };
  /// Whether the session is in one of the event's `terminals` that has Reprise switched off.
  bool (*is_in_terminal_that_is_off)(const HookEvent&) = [](const HookEvent&) { return false; };
  /// Changes a command that starts the host, so that its hooks have that command's variables.
  void (*keep_variables)(std::vector<std::string>& command) = [](std::vector<std::string>&) {};
};

/// The one that the host was started with, if by `reprise continue`.
inline std::optional<std::string> ticket_in(const Environment& variables) {
  constexpr std::size_t longest = 100;
  std::optional<std::string> ticket = variables(ticket_variable);
  return ticket && !ticket->empty() && ticket->size() <= longest ? ticket : std::nullopt;
}

/// In the order of client/hosts/CMakeLists.txt.
std::span<const Adapter* const> all_adapters();

}  // namespace reprise
