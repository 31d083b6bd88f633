#include "client/cli/connect.hpp"

#include <algorithm>
#include <iostream>
#include <iterator>
#include <set>
#include <stdexcept>

#include <fmt/core.h>

#include "client/cli/format.hpp"
#include "client/cli/host_choice.hpp"
#include "proto/text/lines.hpp"
#include "proto/text/lists.hpp"

namespace reprise {
namespace {

constexpr std::string_view what_is_stored =
    "Reprise stores your messages, failed commands' errors and subagents' conclusions\n"
    "on this machine, with credentials masked. `reprise forget` removes them, and the\n"
    "setting replay.user_words = false keeps your messages out.";

struct Step {
  const Connector* connector = nullptr;
  Edit edit;
  bool is_for_mcp = false;
};

Edit mcp_edit(const Connector& connector, bool is_wanted) {
  const auto [file, rewriter] = connector.mcp();
  Edit edit = is_wanted ? adding(file, rewriter) : removing(file, rewriter);
  // The backup of a file that has the hooks too is from before those.
  if (file == connector.disconnect().file) edit.is_original = edit.has_altered_entries = false;
  return edit;
}

/// Leaves out one for MCP that changes nothing.
void add_mcp_step(std::vector<Step>& steps, const Connector& connector, bool is_wanted) {
  if (connector.mcp == nullptr) return;
  if (Edit edit = mcp_edit(connector, is_wanted); edit.changes())
    steps.push_back({&connector, std::move(edit), true});
}

void carry_out_for_mcp(Page& page, const Connector& connector, bool is_wanted) {
  const Edit edit = mcp_edit(connector, is_wanted);
  apply(edit);
  page.line(
      {fmt::format(is_wanted ? fmt::runtime("  Its model has recall, by the MCP server in {}.")
                             : fmt::runtime("Removed Reprise's MCP server from {}."),
                   short_path(edit.file))});
}

std::vector<const Connector*> named_connectors(const std::vector<std::string>& hosts) {
  std::vector<const Connector*> connectors;
  for (const std::string& host : hosts) add_once(connectors, &connector_of(host));
  return connectors;
}

/// The lines of `text` that `other` does not have.
void show_lines(Page& page, const char* sign, Tone tone, std::string_view text,
                std::string_view other) {
  std::multiset<std::string_view> known;
  while (!other.empty()) known.insert(take_line(other));
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (const auto same = known.find(line); same != known.end()) {
      known.erase(same);
    } else {
      page.line({{fmt::format("  {} {}", sign, trim(line)), tone}});
    }
  }
}

void name_step(Page& page, const Step& step, const char* if_unchanged) {
  const Edit& edit = step.edit;
  const std::string title(step.connector->profile->title);
  if (!edit.changes()) return page.line({{title, Tone::strong}, if_unchanged});
  const char* verb = edit.before ? "change" : "create";
  page.line({{title, Tone::strong},
             fmt::format(": {} {}", edit.after ? verb : "remove", short_path(edit.file))});
}

void show_step(Page& page, const Step& step, const char* if_unchanged) {
  name_step(page, step, if_unchanged);
  const Edit& edit = step.edit;
  if (!edit.users_own) return;
  show_lines(page, "-", Tone::bad, edit.before.value_or(""), edit.after.value_or(""));
  show_lines(page, "+", Tone::good, edit.after.value_or(""), edit.before.value_or(""));
}

void carry_out(Page& page, const Edit& edit) {
  apply(edit);
  if (edit.has_altered_entries)
    page.line(
        {fmt::format("The file as it was is in {}.", short_path(altered_copy_of(edit.file)))});
}

bool user_agrees(Page& page, const std::vector<Step>& steps) {
  // The files' names have scrolled away behind their changes.
  if (steps.size() > 1) {
    page.line({"In short:"});
    for (const Step& step : steps) name_step(page, step, " is already connected.");
  }
  page.flush();
  std::cout << "Make these changes? [y/N] " << std::flush;
  std::string answer;
  if (!std::getline(std::cin, answer)) {
    std::cout << '\n';
    throw std::runtime_error("no answer, so nothing was changed; --yes agrees without asking");
  }
  answer = ascii_lower(trim(answer));
  return answer == "y" || answer == "yes";
}

}  // namespace

void connect_hosts(Page& page, const ConnectOptions& options) {
  std::vector<const Connector*> connectors = named_connectors(options.hosts);
  if (connectors.empty())
    std::ranges::copy_if(all_connectors(), std::back_inserter(connectors),
                         [](const Connector* each) { return is_installed(*each->profile); });
  if (connectors.empty()) {
    throw std::runtime_error(fmt::format(
        "found no agent on PATH and no agent's settings; name one, as in `reprise connect {}`",
        known_hosts().front()));
  }
  std::vector<Step> steps;
  for (const Connector* connector : connectors) {
    steps.push_back({connector, connector->connect()});
    add_mcp_step(steps, *connector, !options.no_mcp);
  }

  const bool changes = std::ranges::any_of(steps, &Edit::changes, &Step::edit);
  if (options.dry_run || (options.hosts.empty() && changes)) {
    for (const Step& step : steps) show_step(page, step, " is already connected.");
    if (options.dry_run || (!options.yes && !user_agrees(page, steps)))
      return page.line({"Nothing was changed."});
  }
  Paths::from_environment().leave_signpost();
  for (const auto& [connector, shown, is_for_mcp] : steps) {
    if (is_for_mcp) {
      carry_out_for_mcp(page, *connector, !options.no_mcp);
      continue;
    }
    const Edit edit = connector->connect();
    if (edit.before != shown.before)
      page.line(
          {fmt::format("{} has changed meanwhile, and that is kept.", short_path(edit.file))});
    carry_out(page, edit);
    page.line({edit.changes() ? fmt::format("Connected {}, in {}. It applies from the next start.",
                                            connector->profile->title, short_path(edit.file))
                              : fmt::format("{} is already connected, in {}.",
                                            connector->profile->title, short_path(edit.file))});
    for (const auto& [what, remedy] : connector->obstacles()) {
      page.line({{fmt::format("  But {}. {}", what, remedy), Tone::warning}});
    }
  }
  if (changes) page.block(what_is_stored);
}

void disconnect_hosts(Page& page, const ConnectOptions& options) {
  std::vector<const Connector*> connectors = named_connectors(options.hosts);
  if (connectors.empty()) connectors.assign(all_connectors().begin(), all_connectors().end());
  std::vector<Step> steps;
  for (const Connector* connector : connectors) {
    add_mcp_step(steps, *connector, false);
    steps.push_back({connector, connector->disconnect()});
  }

  for (const Step& step : steps) {
    if (options.dry_run || !step.edit.changes()) {
      show_step(page, step, " is not connected.");
    } else if (step.is_for_mcp) {
      carry_out_for_mcp(page, *step.connector, false);
    } else {
      carry_out(page, step.connector->disconnect());  // The step before may have changed its file.
      page.line({fmt::format("Disconnected {}, in {}.", step.connector->profile->title,
                             short_path(step.edit.file))});
      if (!step.connector->parting_note.empty() &&
          step.edit.after.value_or("").find("\"command\"") != std::string::npos) {
        page.line({"  ", {std::string(step.connector->parting_note), Tone::warning}});
      }
    }
  }
}

}  // namespace reprise
