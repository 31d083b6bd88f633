#include <algorithm>
#include <cstdio>
#include <exception>
#include <span>
#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

#include "base/text/names.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/diagnosis.hpp"
#include "client/cli/host_choice.hpp"
#include "proto/error.hpp"
#include "proto/version.hpp"

namespace reprise {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_misused = 2;

using Runner = void (*)(Page&, const Arguments&);

constexpr const char* id_help =
    "Any unique prefix of a session's id (default: this agent's, or the latest here)";

constexpr const char* since_help =
    "A day such as 2026-01-31, today, or a span such as 12h, 7d or 4w";

void check_hosts(const std::vector<std::string>& hosts) {
  try {
    for (const std::string& host : hosts) connector_of(host);
  } catch (const std::runtime_error& error) {
    throw CLI::ValidationError(error.what());
  }
}

/// Parsing fills `arguments` and sets `chosen`.
void declare_commands(CLI::App& app, Arguments& arguments, Runner& chosen) {
  const auto add = [&](const char* name, Runner command, const char* summary) {
    return app.add_subcommand(name, summary)->callback([&chosen, command] { chosen = command; });
  };
  const auto add_reporting = [&](const char* name, Runner command, const char* summary) {
    CLI::App* added = add(name, command, summary);
    added->add_flag("--json", arguments.json, "Print JSON");
    return added;
  };
  app.add_flag("--json", arguments.json, "Print JSON");

  add_reporting("status", command::status, "The daemon, recent sessions and problems (default)");
  add("watch", command::watch, "A live view of all sessions");
  CLI::App* sessions = add_reporting("sessions", command::sessions, "List sessions, latest first");
  sessions->add_flag("--here", arguments.here, "Only those of this project");
  sessions->add_option("--host", arguments.host, "Only those of this host");
  sessions->add_option("--limit", arguments.limit, "How many at most (default: 50)")
      ->check(CLI::Range(1, 1'000'000).description(""));
  add_reporting("show", command::show, "One session in full")
      ->add_option("ID", arguments.session, id_help);
  CLI::App* history = add_reporting("history", command::history,
                                    "What came back after each compaction, what did not, and why");
  history->add_option("ID", arguments.session, id_help);
  history->add_flag("--summary", arguments.summary, "Print the latest stored summary");
  CLI::Option* number =
      history->add_option("--compaction", arguments.compaction, "Only the one with this number");
  history->add_option("--epoch", arguments.epoch, "Only the one with this `epoch` in the JSON")
      ->excludes(number);
  add_reporting("usage", command::usage, "Tokens and compactions by day, project, host and model")
      ->add_option("--since", arguments.since, since_help);
  add("statusline", command::statusline, "One short line, for an agent's status line or a prompt");
  add_reporting("preview", command::preview, "What a compaction would replay now, word for word")
      ->add_option("ID", arguments.session, id_help);
  add_reporting("audit", command::audit, "What each compaction in a transcript would have replayed")
      ->add_option("FILE", arguments.file, "A transcript of any agent. Nothing is stored.")
      ->required();

  add_reporting("compact", command::compact,
                "For integrations: summarize stdin, print the new context")
      ->add_option("ID", arguments.session, "Any unique prefix of a session's id")
      ->required();

  CLI::App* skills =
      add_reporting("skills", command::skills, "The skills of this directory, and unusable files");
  skills->add_option("QUERY", arguments.query, "What the skill is for, or a pattern with *");
  skills->add_option("--host", arguments.host, "Apply this host's settings");
  skills->add_flag("--warnings", arguments.warnings, "Say what is irregular in each file");
  CLI::App* unload =
      add_reporting("unload", command::unload, "Stop restoring a skill in a session");
  unload->add_option("SKILL", arguments.skill, "The skill's name")->required();
  unload->add_option("--session", arguments.session, id_help);
  CLI::App* forget = add_reporting("forget", command::forget,
                                   "Delete all that is stored of a session and its children");
  forget->add_option("ID", arguments.session, id_help);
  forget->add_flag("-y,--yes", arguments.yes, "Do not ask");
  forget->add_option("--matching", arguments.matching,
                     "Only the messages, failures and findings with this text");

  CLI::App* recall =
      add_reporting("recall", command::recall, "Search all that a session saw, compacted or not");
  CLI::Option* query = recall->add_option("QUERY", arguments.words,
                                          "An identifier, an error's text, or words in any order");
  CLI::Option* one = recall->add_option("--session", arguments.session, id_help);
  recall->add_flag("--project", arguments.project, "Search all sessions of this repository");
  recall->add_flag("--all", arguments.all, "Search all sessions of all projects")->excludes(one);
  recall->add_option("--since", arguments.since, since_help);
  recall->add_option("--around", arguments.around, "Read more at a place that a search has printed")
      ->excludes(query);
  recall->add_flag("--for-model", arguments.for_model)->group("");  // For a plugin's tool.
  recall->parse_complete_callback([&arguments] {
    if (arguments.words.empty() && !arguments.around) throw CLI::RequiredError("QUERY or --around");
  });

  CLI::App* go_on =
      add_reporting("continue", command::continue_work, "Go on with a session's work in any agent");
  go_on->footer(
      "reprise continue [ID] -- COMMAND...  starts that agent with the work.\n"
      "Without a command, the next new session that you open here begins with it.");
  go_on->add_option("ID", arguments.session,
                    "Any unique prefix of a session's id (default: the one with the work)");
  CLI::Option* to = go_on->add_option("--to", arguments.host, "Keep it for this host");
  CLI::Option* print =
      go_on->add_flag("--print", arguments.print, "Print it instead, for any other tool")
          ->excludes(to);
  go_on->add_flag("--cancel", arguments.cancel, "Withdraw the work that waits")
      ->excludes(to)
      ->excludes(print);
  go_on->parse_complete_callback([&arguments] {
    if (arguments.host) check_hosts({*arguments.host});
    if (arguments.agent &&
        (arguments.agent->empty() || arguments.host || arguments.print || arguments.cancel))
      throw CLI::ValidationError("-- takes a command, and excludes --to, --print and --cancel");
  });

  CLI::App* pin = add_reporting("pin", command::pin, "Keep a rule or a plan, word for word");
  CLI::Option* text = pin->add_option(
      "TEXT", arguments.text, "In quotes, and after -- if it begins with a dash; or - for stdin");
  pin->add_option("--file", arguments.file, "A file instead, read afresh at each compaction")
      ->excludes(text);
  pin->parse_complete_callback([&arguments] {
    if (!arguments.text && !arguments.file) throw CLI::RequiredError("TEXT or --file");
  });
  pin->add_option("--name", arguments.name, "Replaces the pin of that name");
  pin->add_option("--before-command", arguments.before.commands,
                  "Hold a command that matches, such as 'git push*', to remind the model")
      ->allow_extra_args(false)
      ->excludes("--file");
  pin->add_option("--before-edit", arguments.before.edits,
                  "The same for an edit of a path, such as 'db/**'")
      ->allow_extra_args(false)
      ->excludes("--file");
  pin->add_flag("--block", arguments.before.block, "Refuse such a call each time");
  CLI::App* pins = add_reporting("pins", command::pins, "List the pins");
  CLI::App* unpin = add_reporting("unpin", command::unpin, "Remove a pin");
  unpin->add_option("NAME", arguments.name, "As `reprise pins` shows it")->required();
  for (CLI::App* each : {pin, pins, unpin}) {
    CLI::Option* session = each->add_option("--session", arguments.session,
                                            "For this session (default: for this project)");
    each->add_flag("--global", arguments.global, "For all projects")->excludes(session);
    each->add_flag("--shared", arguments.shared,
                   "For all who work in this repository, in .reprise/pins")
        ->excludes(session)
        ->excludes("--global");
  }
  pin->get_option("--shared")->excludes("--file");

  add("mcp", command::mcp, "Serve skills, pins and recall over MCP, on stdin and stdout")
      ->add_option("--host", arguments.host, "The host that starts it");
  CLI::App* connect = add("connect", command::connect, "Set agents up to use Reprise");
  connect->add_option("HOST", arguments.connect.hosts,
                      comma_separated(known_hosts()) + " (default: those installed)");
  connect->add_flag("-y,--yes", arguments.connect.yes, "Do not ask");
  connect->add_flag("--no-mcp", arguments.connect.no_mcp,
                    "Without the MCP server, and so without recall");
  connect
      ->add_flag("--allow-recall", arguments.connect.allow_recall,
                 "Let the model use the read-only recall tool without asking you")
      ->excludes("--no-mcp");
  connect->add_flag("--statusline", arguments.connect.statusline,
                    "With the status line, unless you have one");
  CLI::App* disconnect = add("disconnect", command::disconnect, "Undo connect");
  disconnect->add_option("HOST", arguments.connect.hosts, "Default: every host");
  for (CLI::App* each : {connect, disconnect}) {
    each->parse_complete_callback([&arguments] { check_hosts(arguments.connect.hosts); });
    each->add_flag("--dry-run", arguments.connect.dry_run, "Only show what would change");
  }
  add_reporting("doctor", command::doctor, "Check all that a replay depends on, with remedies");
  CLI::App* call = add_reporting("call", command::call, "Send one JSON-RPC call, print its result");
  call->add_option("METHOD", arguments.method, "Such as daemon.info, which lists the others")
      ->required();
  call->add_option("JSON", arguments.params, "Its parameters, or - to read them from stdin");
  add_reporting("stop", command::stop, "Stop the daemon; the next client starts it again");
}

void complain(const std::string& message) {
  Page page(false, std::nullopt);
  page.line({"reprise: ", message});
  static_cast<void>(std::fputs(page.text().c_str(), stderr));
}

std::string misuse_message(const CLI::App& app, const CLI::ParseError& error) {
  if (app.got_subcommand("pin") && !app.remaining(true).empty()) {
    return "pin takes one text: put it in quotes, and after -- if it begins with a dash";
  }
  const std::vector<std::string> extras = app.remaining();
  if (!app.get_subcommands().empty() || extras.empty() || extras.front().starts_with('-')) {
    return error.what();
  }
  std::vector<std::string> commands;
  for (const CLI::App* each : app.get_subcommands({})) commands.push_back(each->get_name());
  return with_suggestions("unknown command \"" + extras.front() + "\"",
                          near_names(extras.front(), commands));
}

/// Takes the command off the end of `reprise continue -- COMMAND...`.
std::span<char*> without_agent(std::span<char*> words, Arguments& arguments) {
  const auto command =
      std::ranges::find_if(words.subspan(1), [](const char* it) { return *it != '-'; });
  const auto dashes = std::find(command, words.end(), std::string_view("--"));
  if (dashes == words.end() || *command != std::string_view("continue")) return words;
  arguments.agent.emplace(dashes + 1, words.end());
  return {words.begin(), dashes};
}

int run(int argc, char** argv) {
  CLI::App app("Reprise gives a coding agent its skills, rules and task back after a compaction.",
               "reprise");
  app.set_version_flag("--version", "reprise " + std::string(version()));
  app.require_subcommand(0, 1);
  Arguments arguments;
  Runner chosen = command::status;
  declare_commands(app, arguments, chosen);
  app.footer(
      "To begin:  reprise connect\n"
      "Settings:  ~/.config/reprise/config.toml (optional)\n"
      "`reprise COMMAND --help` shows a command's options.");
  try {
    const std::span own = without_agent({argv, static_cast<std::size_t>(argc)}, arguments);
    app.parse(static_cast<int>(own.size()), own.data());
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    complain(misuse_message(app, error) + "; see `reprise --help`");
    return exit_misused;
  }

  Page page = Page::for_stdout();
  int status = 0;
  try {
    chosen(page, arguments);
  } catch (const RpcError& error) {
    complain(with_suggestions(error.what(), error.suggestions()));
    status = exit_failed;
  } catch (const Unavailable& error) {
    complain(diagnose(error));
    status = exit_failed;
  } catch (const std::runtime_error& error) {
    complain(error.what());
    status = exit_failed;
  }
  return page.flush() ? status : exit_failed;
}

}  // namespace
}  // namespace reprise

int main(int argc, char** argv) {
  try {
    return reprise::run(argc, argv);
  } catch (const std::exception& error) {
    reprise::complain(error.what());
    return reprise::exit_failed;
  }
}
