#include "client/cli/doctor.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/filter.hpp"
#include "base/os/process.hpp"
#include "base/text/lines.hpp"
#include "client/cli/diagnosis.hpp"
#include "client/cli/format.hpp"
#include "client/cli/host_choice.hpp"
#include "client/connect/program.hpp"
#include "client/setup/command.hpp"
#include "config/settings_reader.hpp"
#include "config/switch.hpp"
#include "proto/lock_record.hpp"
#include "proto/version.hpp"

namespace reprise {
namespace {

class Doctor {
 public:
  explicit Doctor(Client& client) : client_(client) {}

  std::vector<Finding> run() && {
    check_daemon();
    check_settings();
    check_switches();
    if (daemon_) check_skills();
    for (const Connector* connector : all_connectors()) check_host(*connector);
    check_summarizer();
    if (connected_.empty()) note("hosts", "none is connected", "Run `reprise connect`.");
    return std::move(findings_);
  }

 private:
  void check_daemon() {
    try {
      daemon_ = client_.call<GetDaemonInfo>();
    } catch (const DaemonFailed& error) {
      return problem("daemon", diagnose(error), "Mend that; the next client starts it.");
    } catch (const OutOfReach& error) {
      return problem(
          "daemon", error.what(),
          fmt::format("In a sandbox, allow the socket {}. Elsewhere, run `reprise stop`.",
                      short_path(client_.options().paths.second_socket())));
    } catch (const std::runtime_error& error) {
      const std::optional<LockRecord> holder = LockRecord::read(client_.options().paths.lock());
      return problem(
          "daemon", error.what(),
          fmt::format("Run `reprised` in a terminal to see why{}.",
                      holder ? fmt::format("; if it says that pid {} is running, end that process",
                                           holder->pid)
                             : ""));
    }
    const GetDaemonInfo::Result& daemon = *daemon_;
    if (!is_newer(version(), daemon.version)) {
      ok("daemon", fmt::format("version {}, pid {}, up {}", daemon.version, daemon.pid,
                               duration(daemon.uptime_s)));
    } else {
      problem("daemon",
              fmt::format("it is version {}, and this program {}", daemon.version, version()),
              "Remove the older installation, then run `reprise stop`.");
    }

    if (const Paths& paths = client_.options().paths; paths.state != paths.shared_state) {
      note("state",
           fmt::format("another machine uses {}, so this one has its own pins and sessions",
                       short_path(paths.shared_state)),
           "If none does any more, run `reprise stop`, and remove claimed-by and machines there.");
    }

    std::error_code error;
    const std::string socket = fs::exists(daemon.socket, error)
                                   ? daemon.socket
                                   : client_.options().paths.second_socket().string();
    const fs::perms others = fs::status(socket, error).permissions() & ~fs::perms::owner_all;
    if (others == fs::perms::none) {
      ok("socket", short_path(socket));
    } else {
      problem("socket", short_path(socket) + " is open to other users",
              "Run `reprise stop`; the next daemon makes a private one.");
    }

    const auto is_stored = [&](const Problem& each) {
      return each.path.starts_with(fs::path(daemon.database).parent_path().native());
    };
    if (std::ranges::none_of(daemon.problems, is_stored)) {
      ok("database",
         fmt::format("{}, {}", short_path(daemon.database), counted(daemon.sessions, "session")));
    }
    for (const Problem& each : daemon.problems) {
      const char* remedy =
          is_stored(each) ? "Delete that file." : "Correct that; it applies at once.";
      problem(
          is_stored(each) ? "database" : "settings",
          fmt::format("{}: {}", short_path(each.path), each.reason),
          each.path == daemon.database ? "Make room on its disk, or make it writable." : remedy);
    }
  }

  /// Read here too, for when the daemon does not run.
  void check_settings() {
    const fs::path& file = client_.options().paths.settings;
    configuration_ = read_settings(file);
    if (std::ranges::find(findings_, "settings", &Finding::subject) != findings_.end()) return;
    for (const Problem& each : configuration_.problems) {
      problem("settings", fmt::format("{}: {}", short_path(each.path), each.reason),
              "Correct that; it applies at once.");
    }
    if (configuration_.problems.empty())
      ok("settings", short_path(file) + (fs::exists(file) ? "" : " (none; the defaults apply)"));
  }

  void check_switches() {
    if (is_switched_off(environment))
      note("off", "REPRISE=off is set, so Reprise does nothing in agents that start from here",
           "Unset it to turn Reprise on.");
    const char* remedy = "Take the folder out of that list to turn Reprise on.";
    if (is_off_in(configuration_.general, fs::current_path()))
      return note("off", "off.folders has this folder, so nothing is stored or injected here",
                  remedy);
    for (const auto& [host, settings] : configuration_.hosts) {
      if (is_off_in(settings, fs::current_path()))
        note("off", fmt::format("hosts.{}.off.folders has this folder", host), remedy);
    }
  }

  void check_skills() {
    const ListSkills::Result list = client_.call<ListSkills>(
        {.directory = fs::current_path(), .setup = setup_from(environment), .trusted = true});
    for (const Problem& each : list.problems) {
      std::error_code error;
      problem("skills", fmt::format("{}: {}", short_path(each.path), each.reason),
              has_lost_bytes(each.path) || fs::exists(fs::symlink_status(each.path, error))
                  ? "Mend or remove it."
                  : "Create it, or take it out of skills.paths.");
    }
    if (!list.skills.empty()) {
      ok("skills", counted(std::ssize(list.skills), "skill") + " in this directory");
    } else {
      note("skills", "none in this directory",
           "`reprise skills` names the folders that are searched.");
    }
  }

  void check_host(const Connector& connector) {
    const std::string host(connector.profile->name);
    const std::string connect = fmt::format("Run `reprise connect {}`.", host);
    try {
      const Edit removal = connector.disconnect();
      if (!removal.changes()) {
        if (is_installed(*connector.profile)) note(host, "installed, but not connected", connect);
        return;
      }
      connected_.push_back(&connector);
      const std::size_t before = findings_.size();
      check_program(host, connector.program_in(removal.before.value_or("")), connect);
      if (findings_.size() == before && connector.command_in != nullptr)
        check_command(host, connector.command_in(removal.before.value_or("")), connect);
      if (findings_.size() == before && connector.connect().changes()) {
        problem(host, short_path(removal.file) + " is not as this Reprise would write it", connect);
      }
      for (const Obstacle& obstacle : connector.obstacles())
        problem(host, obstacle.what, obstacle.remedy);
      if (findings_.size() == before)
        ok(host, fmt::format("connected in {}, and its {} runs", short_path(removal.file),
                             connector.command_in != nullptr ? "hook" : "program"));
      check_mcp_entry(connector, connect);
      if (daemon_) check_heard_from(connector);
    } catch (const std::runtime_error& error) {
      problem(host, error.what(), "Mend that, and run `reprise doctor` again.");
    }
  }

  void check_mcp_entry(const Connector& connector, const std::string& remedy) {
    if (connector.mcp == nullptr) return;
    const auto [file, rewriter] = connector.mcp();
    if (adding(file, rewriter).changes()) {
      note(std::string(connector.profile->name),
           fmt::format(
               "{} does not name this Reprise as an MCP server, so the model may lack recall",
               short_path(file)),
           remedy);
    }
  }

  void check_program(const std::string& host, const std::string& written,
                     const std::string& remedy) {
    if (written.empty()) return;
    const std::string program = file_of_program(written);
    try {
      const Filter ask{.command = {program, "--version"},
                       .time_limit = std::chrono::seconds(5),
                       .most_output = 1024};
      const std::string said(trim(run_filter(ask, "")));
      if (!said.ends_with(fmt::format(" {}", version())))
        problem(host, fmt::format("{} is another version: {}", program, said), remedy);
    } catch (const FilterFailed& error) {
      problem(host, fmt::format("its hook program {} {}", program, error.what()), remedy);
    }
  }

  /// Through a shell, as the host runs it. That hides all errors, so only the output tells.
  void check_command(const std::string& host, const std::string& command,
                     const std::string& remedy) {
    const Filter probe{.command = {"/bin/sh", "-c", command},
                       .environment = {fmt::format("{}=1", probe_variable)},
                       .time_limit = std::chrono::seconds(5),
                       .most_output = 1024};
    try {
      if (!run_filter(probe, "").starts_with("reprise-hook "))
        problem(host, "its hook command does not reach Reprise: " + command, remedy);
    } catch (const FilterFailed& error) {
      problem(host, fmt::format("its hook command {}", error.what()), remedy);
    }
  }

  void check_heard_from(const Connector& connector) {
    const std::string host(connector.profile->name);
    const auto latest = client_.call<ListSessions>({.limit = 1, .host = host}).sessions;
    if (latest.empty())
      return note(host, "never heard from",
                  fmt::format("Start {} anew, and send it a message.", connector.profile->title));
    ok(host, "last heard from " + ago(latest.front().updated, current_time()));
    if (const auto& failure = latest.front().failure) {
      note(host, "its last compaction failed: " + failure->reason, "See `reprise history`.");
    }
  }

  void check_summarizer() {
    for (const Connector* connector : connected_) {
      if (!connector->profile->needs_summarizer) continue;
      const std::string& program =
          configuration_.for_host(connector->profile->name).compaction.summarizer.front();
      if (is_runnable(program)) {
        ok("summarizer", program);
      } else {
        problem("summarizer", program + " cannot be run",
                "Install it, or set compaction.summarizer.");
      }
    }
  }

  void ok(std::string subject, std::string detail) {
    findings_.push_back({std::move(subject), Verdict::ok, std::move(detail)});
  }

  void note(std::string subject, std::string detail, std::string remedy) {
    findings_.push_back({std::move(subject), Verdict::note, std::move(detail), std::move(remedy)});
  }

  void problem(std::string subject, std::string detail, std::string remedy) {
    findings_.push_back(
        {std::move(subject), Verdict::problem, std::move(detail), std::move(remedy)});
  }

  Client& client_;
  std::optional<GetDaemonInfo::Result> daemon_;
  Configuration configuration_;
  std::vector<const Connector*> connected_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> examine(Client& client) {
  return Doctor(client).run();
}

void show_findings(Page& page, const std::vector<Finding>& findings) {
  static constexpr std::array tones{Tone::good, Tone::warning, Tone::bad};
  std::vector<Row> rows;
  for (const Finding& finding : findings) {
    rows.push_back({{std::string(name_of(finding.verdict)),
                     tones.at(static_cast<std::size_t>(finding.verdict))},
                    finding.subject,
                    finding.detail});
    if (finding.remedy) rows.push_back({"", "", {*finding.remedy, Tone::strong}});
  }
  page.table(rows);
}

}  // namespace reprise
