#include "client/cli/connect.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <ranges>
#include <stdexcept>

#include <fmt/core.h>

#include "base/os/terminal.hpp"
#include "base/text/lists.hpp"
#include "base/text/names.hpp"
#include "client/cli/connect_view.hpp"
#include "client/cli/format.hpp"
#include "client/cli/host_choice.hpp"
#include "client/cli/questions.hpp"
#include "proto/paths.hpp"

namespace reprise {
namespace {

constexpr std::string_view what_is_stored =
    "Reprise stores your messages, your agent's last answers, failed commands' errors\n"
    "and subagents' conclusions on this machine, with credentials masked.\n"
    "`reprise forget` removes them. replay.user_words = false keeps your words out.";

/// An entry that goes with the hooks.
struct Extra {
  EntryPlace (*Connector::*place)() = nullptr;
  const char* name = "";
  const char* purpose = "";
};

constexpr Extra mcp_server{&Connector::mcp, "MCP server", ", for recall"};
constexpr Extra recall_permission{&Connector::recall_permission, "permission",
                                  ", so that recall needs no prompt"};
constexpr Extra status_line{&Connector::status_line, "status line"};

struct Change {
  /// Works the edit out again, as the user or an earlier change may have changed its file.
  std::function<Edit()> plan;
  const Extra* extra = nullptr;  ///< Null for the hooks.
  bool adds = true;
  Edit edit = plan();
};

/// All that is to be done for one host.
struct Plan {
  const Connector& connector;
  std::vector<Change> edits;
  std::vector<std::string> warnings;

  /// Leaves out a change that changes nothing, and a removal from a file that cannot be read.
  void add(const Extra& extra, bool is_wanted) {
    if (connector.*extra.place == nullptr) return;
    const auto plan = [&host = connector, &extra, is_wanted] {
      const auto [file, rewriter] = (host.*extra.place)();
      Edit edit = is_wanted ? adding(file, rewriter) : removing(file, rewriter);
      // The backup of a file that has the hooks too is from before those.
      if (file == host.disconnect().file) edit.is_original = edit.has_altered_entries = false;
      return edit;
    };
    try {
      if (Change change{plan, &extra, is_wanted}; change.edit.changes())
        edits.push_back(std::move(change));
    } catch (const std::runtime_error& error) {
      if (is_wanted) throw;
      warnings.push_back(
          fmt::format("  Could not look for Reprise's {}: {}.", extra.name, error.what()));
    }
  }

  [[nodiscard]] bool changes() const {
    return std::ranges::any_of(edits, &Edit::changes, &Change::edit);
  }
  [[nodiscard]] bool is_refused() const {
    return std::ranges::any_of(edits, &Edit::is_refused, &Change::edit);
  }
};

bool has_own(const Connector& connector, const Extra& extra) {
  if (connector.*extra.place == nullptr) return false;
  const auto [file, rewriter] = (connector.*extra.place)();
  return removing(file, rewriter).changes();
}

std::vector<const Connector*> named_connectors(const std::vector<std::string>& hosts) {
  std::vector<const Connector*> connectors;
  for (const std::string& host : hosts) add_once(connectors, &connector_of(host));
  return connectors;
}

std::vector<Plan> plans_to_connect(const ConnectOptions& options) {
  std::vector<const Connector*> connectors = named_connectors(options.hosts);
  if (connectors.empty())
    std::ranges::copy_if(all_connectors(), std::back_inserter(connectors),
                         [](const Connector* each) { return is_installed(*each->profile); });
  if (connectors.empty()) {
    throw std::runtime_error(fmt::format(
        "found no agent on PATH and no agent's settings; name one, as in `reprise connect {}`",
        known_hosts().front()));
  }
  std::vector<Plan> plans;
  for (const Connector* connector : connectors) {
    Plan plan{*connector, {Change{connector->connect}}};
    plan.add(mcp_server, !options.no_mcp);
    if (options.no_mcp || options.allow_recall) plan.add(recall_permission, !options.no_mcp);
    if (options.statusline || has_own(*connector, status_line)) plan.add(status_line, true);
    plans.push_back(std::move(plan));
  }
  return plans;
}

bool user_agrees(Page& page) {
  const std::optional<std::string> answer = ask(page, "Make these changes? [y/N]");
  if (!answer)
    throw std::runtime_error("no answer, so nothing was changed; --yes agrees without asking");
  return is_yes(answer);
}

/// Returns the edit of each change. If one fails, those before it are taken back.
std::vector<Edit> apply_all(const std::vector<Change>& edits) {
  std::vector<Edit> done;
  try {
    for (const Change& change : edits) {
      Edit edit = change.plan();
      apply(edit);
      done.push_back(std::move(edit));
    }
  } catch (const std::runtime_error&) {
    std::ranges::for_each(std::views::reverse(done), revert);
    throw;
  }
  return done;
}

void report(Page& page, const Connector& connector, const Change& change, const Edit& edit) {
  const std::string file = short_path(edit.file);
  if (change.extra == nullptr && change.adds && edit.before != change.edit.before)
    page.line({fmt::format("{} has changed meanwhile, and that is kept.", file)});
  const std::string_view title = connector.profile->title;
  if (change.extra != nullptr) {
    page.line({change.adds
                   ? fmt::format("  Added Reprise's {} to {}{}.", change.extra->name, file,
                                 change.extra->purpose)
                   : fmt::format("Removed Reprise's {} from {}.", change.extra->name, file)});
  } else if (!edit.changes()) {
    page.line({change.adds ? fmt::format("{} is already connected, in {}.", title, file)
                           : fmt::format("{} is not connected.", title)});
  } else {
    page.line(
        {fmt::format("{} {}, in {}.", change.adds ? "Connected" : "Disconnected", title, file)});
  }
  if (edit.has_altered_entries)
    page.line(
        {fmt::format("  The file as it was is in {}.", short_path(altered_copy_of(edit.file)))});
}

/// False if a read-only file has kept it from being done, and then nothing of it is.
bool carry_out(Page& page, const Plan& plan, const char* command) {
  const bool is_refused = plan.is_refused();
  const std::vector<Edit> done = is_refused ? std::vector<Edit>() : apply_all(plan.edits);
  for (auto edit = done.begin(); const Change& change : plan.edits) {
    if (!is_refused) {
      report(page, plan.connector, change, *edit++);
    } else if (change.edit.is_refused()) {
      name_edit(page, plan.connector, change.edit, "");
      page.line(
          {fmt::format("  {} Reprise's {} where that file is made.", change.adds ? "Add" : "Remove",
                       change.extra != nullptr ? change.extra->name : "hooks")});
      if (change.adds && change.extra == &mcp_server)
        page.line({"  Or do without it, with --no-mcp."});
    }
  }
  for (const std::string& warning : plan.warnings) page.line({{warning, Tone::warning}});
  if (!is_refused) return true;
  page.line({fmt::format("  `reprise {} {} --dry-run` prints the lines.", command,
                         plan.connector.profile->name)});
  return false;
}

void say_what_is_next(Page& page, const Plan& plan, const ConnectOptions& options) {
  const Connector& connector = plan.connector;
  if (options.statusline && connector.status_line == nullptr) {
    page.line({"  It runs no command for a status line."});
  } else if (options.statusline && !has_own(connector, status_line)) {
    page.line({"  Your own status line stays. It can pipe its input to `reprise statusline`."});
  }
  const std::vector<Obstacle> obstacles = connector.obstacles();
  for (const auto& [what, remedy] : obstacles)
    page.line({{fmt::format("  But {}. {}", what, remedy), Tone::warning}});
  if (obstacles.empty() && plan.changes())
    page.line({fmt::format("  Next: start {} anew, and work as you always do.",
                           connector.profile->title)});
}

/// Only the user can grant it, so `--yes` does not.
void offer_recall(Page& page, const std::vector<Plan>& connected, const ConnectOptions& options) {
  std::vector<Plan> plans;
  std::vector<std::string> titles;
  for (const Plan& each : connected) {
    if (options.no_mcp || !each.changes() || each.is_refused()) continue;
    Plan plan{each.connector};
    try {
      plan.add(recall_permission, true);
    } catch (const std::runtime_error&) {
      continue;  // With --allow-recall, the user is told the cause.
    }
    if (!plan.changes() || plan.is_refused()) continue;
    titles.emplace_back(plan.connector.profile->title);
    plans.push_back(std::move(plan));
  }
  if (plans.empty()) return;
  page.line(
      {fmt::format("In {}, the model needs your permission for the read-only tool recall, so a run "
                   "that nobody attends cannot use it.",
                   comma_separated(titles))});
  if (options.yes || !is_interactive() || !is_yes(ask(page, "Allow it for good? [y/N]")))
    return page.line({"`reprise connect --allow-recall` allows it."});
  for (const Plan& plan : plans) carry_out(page, plan, "connect");
}

constexpr const char* read_only_files = "a host with a read-only file was left as it is";

}  // namespace

void connect_hosts(Page& page, const ConnectOptions& options) {
  const std::vector<Plan> plans = plans_to_connect(options);
  const bool changes = std::ranges::any_of(
      plans, [](const Plan& plan) { return plan.changes() && !plan.is_refused(); });
  const bool asks = options.hosts.empty() && changes && !options.yes;
  if (options.dry_run || asks) {
    const auto show = options.dry_run ? show_edit : name_edit;
    for (const Plan& plan : plans) {
      for (const Change& change : plan.edits)
        show(page, plan.connector, change.edit, " is already connected.");
    }
    if (!options.dry_run) page.block(what_is_stored);
    if (options.dry_run || !user_agrees(page)) return page.line({"Nothing was changed."});
  }
  if (!std::ranges::all_of(plans, &Plan::is_refused)) Paths::from_environment().leave_signpost();
  bool is_whole = true;
  for (const Plan& plan : plans) {
    if (carry_out(page, plan, "connect")) {
      say_what_is_next(page, plan, options);
    } else {
      is_whole = false;
    }
  }
  if (changes && !asks) page.block(what_is_stored);
  offer_recall(page, plans, options);
  page.flush();
  if (!is_whole) throw std::runtime_error(read_only_files);
}

void disconnect_hosts(Page& page, const ConnectOptions& options) {
  std::vector<const Connector*> connectors = named_connectors(options.hosts);
  if (connectors.empty()) connectors.assign(all_connectors().begin(), all_connectors().end());
  std::vector<Plan> plans;
  for (const Connector* connector : connectors) {
    Plan plan{*connector};
    plan.add(status_line, false);
    plan.add(recall_permission, false);
    plan.add(mcp_server, false);
    plan.edits.push_back({.plan = connector->disconnect, .adds = false});
    plans.push_back(std::move(plan));
  }

  bool is_whole = true;
  for (const Plan& plan : plans) {
    const Connector& connector = plan.connector;
    const Edit& hooks = plan.edits.back().edit;
    if (options.dry_run) {
      for (const Change& change : plan.edits)
        show_edit(page, connector, change.edit, " is not connected.");
    } else if (!carry_out(page, plan, "disconnect")) {
      is_whole = false;
    } else if (!connector.parting_note.empty() && hooks.changes() &&
               hooks.after.value_or("").find("\"command\"") != std::string::npos) {
      page.line({"  ", {std::string(connector.parting_note), Tone::warning}});
    }
  }
  page.flush();
  if (!is_whole) throw std::runtime_error(read_only_files);
}

}  // namespace reprise
