// The input is the script of a session. Its first line names the host, and has " piped" after it
// for a Lectic conversation without a file. Each later line is one of:
//
//   >[PART]JSON    Run the hook of any other host than Lectic on this standard input.
//   >EVENT         Run Lectic's hook, with the transcript as its standard input and its file.
//   $NAME=VALUE    Set one of Lectic's variables. `\n` is a line feed.
//   -              Empty the transcript.
//   anything else  Add this line to the transcript.
//
// @HOME@ stands for the throw-away home, which has the skills `alpha`, `long` and `once`.
//
// If the first line is "readers", the rest goes to `hook_readers` instead.

#include <algorithm>
#include <array>
#include <string>
#include <typeinfo>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "client/hook/adapter.hpp"
#include "client/hook/connected_daemon.hpp"
#include "client/transcript/rows.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/home.hpp"
#include "tests/fuzz/hook_readers.hpp"
#include "tests/fuzz/private_daemon.hpp"
#include "tests/fuzz/targets.hpp"

namespace reprise::fuzz {
namespace {

constexpr std::array lectic_variables{
    "ASSISTANT_MESSAGE", "LECTIC_INTERLOCUTOR", "LECTIC_MODEL",       "LOOP_COUNT",
    "MESSAGES_LENGTH",   "TOKEN_USAGE_CACHED",  "TOKEN_USAGE_OUTPUT", "TOKEN_USAGE_TOTAL",
    "TOOL_ARGS",         "TOOL_CALL_ERROR",     "TOOL_CALL_ID",       "TOOL_CALL_RESULTS",
    "TOOL_CALL_WARNING", "TOOL_USE_DONE",       "USER_MESSAGE"};

/// Many short sessions find more in a given time than a few long ones.
constexpr int most_hooks = 12;

std::string with_replaced(std::string_view text, std::string_view mark, std::string_view by) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(mark)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(by);
    text.remove_prefix(at + mark.size());
  }
  return result.append(text);
}

/// Writes the skills and the settings, and returns how to reach a daemon that uses them.
ClientOptions furnish(const Home& home) {
  const auto add_skill = [&](std::string_view name, std::string_view more, std::string_view body) {
    home.write(
        fmt::format("project/.agents/skills/{}/SKILL.md", name),
        fmt::format("---\nname: {0}\ndescription: For {0} work\n{1}---\n{2}\n", name, more, body));
  };
  add_skill("alpha", "", "Begin with <a> & end with \"z\".");
  add_skill("long", "", std::string(10'000, 'x') + "\nThat is more than one hook may inject.");
  add_skill("once", "disable-model-invocation: true\n", "Do it once.");
  // A summarizer with this name gets a document made from the conversation's header. It is absent.
  home.write(".config/reprise/config.toml",
             fmt::format("[compaction]\nsummarizer = ['{}/lectic']\n", home.path().string()));
  set_variable("REPRISE_SOCKET", (home.path() / "socket").native());
  constexpr std::chrono::minutes patience(1);
  return {.autostart = false, .timeout = patience, .payload_timeout = patience};
}

void check_json_output(std::string_view output) {
  if (output.empty()) return;
  require(output.ends_with('\n'), "a hook ends its line", output);
  const json::value answer = require_json_line(output.substr(0, output.size() - 1));
  const std::array known{member(answer, "hookSpecificOutput", "hookEventName").is_string(),
                         member(answer, "systemMessage").is_string()};
  require(std::ranges::count(known, true) == std::ssize(answer.as_object()) &&
              !answer.as_object().empty(),
          "a hook prints one answer, to its event", output);
}

void check_copilot_output(std::string_view output) {
  require(output.empty() || output.ends_with('\n'), "a hook ends its line", output);
  std::string_view rest = output;
  while (!rest.empty()) {
    const json::value line = require_json_line(take_line(rest));
    if (member(line, "type") == "progress" && member(line, "message").is_string()) continue;
    const bool adds = member(line, "additionalContext").is_string() ||
                      member(line, "modifiedTransformedPrompt").is_string();
    require(adds && line.as_object().size() == 1 && rest.empty(),
            "a hook ends with one answer, which only adds text", output);
  }
}

void check_lectic_output(std::string_view output) {
  if (output.empty()) return;
  require(is_valid_utf8(output), "an attachment is UTF-8", output);
  require(output.find('\r') == std::string_view::npos, "Lectic can escape each line", output);
  std::string_view text = output;
  for (std::string_view header; !(header = take_line(text)).empty();)
    require(header.starts_with("LECTIC:"), "a blank line ends an attachment's headers", output);
  require(!is_blank(text), "an attachment has text, or a reset would leave nothing", output);
}

/// Nothing is written while a hook of the script runs, so there is nothing to wait for.
class DaemonWithoutPauses final : public ConnectedDaemon {
 public:
  using ConnectedDaemon::ConnectedDaemon;

  bool pause(std::chrono::milliseconds /*time*/) override { return false; }
};

class ScriptedHost {
 public:
  ScriptedHost(const Adapter& adapter, bool piped) : adapter_(adapter) {
    if (!piped) set_variable("LECTIC_FILE", transcript_file_.native());
    Client(options_).call<SetPin>({.directory = home_.project(), .text = "Keep the tests green."});
  }

  void play(std::string_view script) {
    const std::string text = with_replaced(script, "@HOME@", home_.path().native());
    int hooks_run = 0;
    for (std::string_view rest = text; !rest.empty() && hooks_run < most_hooks;) {
      const std::string_view line = take_line(rest);
      if (line.starts_with('>')) {
        ++hooks_run;
        home_.write(transcript_file_, transcript_);
        adapter_.profile->name == "lectic" ? run_lectic_hook(line.substr(1))
                                           : run_json_hook(line.substr(1));
      } else if (line.starts_with('$')) {
        assign(line.substr(1));
      } else if (line == "-") {
        transcript_.clear();
      } else {
        transcript_.append(line).append("\n");
      }
    }
  }

 private:
  static void assign(std::string_view assignment) {
    const std::size_t sign = assignment.find('=');
    const auto* name = std::ranges::find(lectic_variables, assignment.substr(0, sign));
    if (name != lectic_variables.end())
      set_variable(*name, with_replaced(assignment.substr(sign + 1), "\\n", "\n"));
  }

  void run_lectic_hook(std::string_view event) const {
    check_lectic_output(output_of({.name = event}, transcript_));
  }

  void run_json_hook(std::string_view line) const {
    const std::string_view part = line.substr(0, line.find_first_not_of("0123456789"));
    const std::string input = placed(line.substr(part.size()));
    const std::string output = output_of({.part = parse_count(part)}, input);
    if (adapter_.profile->name == "copilot") return check_copilot_output(output);
    // That one's output is plain text, for the summarizer.
    if (member(parse_row(input), "hook_event_name") != "PreCompact") check_json_output(output);
  }

  /// The input does not get to choose the folder whose settings are read, or the transcript.
  [[nodiscard]] std::string placed(std::string_view input) const {
    try {
      json::value value = parse_json(input);
      if (json::object* fields = value.if_object()) {
        (*fields)["cwd"] = home_.project().native();
        for (const char* key : {"transcript_path", "agent_transcript_path"})
          (*fields)[key] = transcript_file_.native();
      }
      return serialize_json(value);
    } catch (const RpcError&) {
      return std::string(input);
    }
  }

  [[nodiscard]] std::string output_of(HookEvent event, std::string_view input) const {
    event.input = input;
    event.variables = environment;
    event.directory = home_.project();
    event.time = current_time();
    std::string output;
    try {
      Client client(options_);
      DaemonWithoutPauses daemon(client, Settings());
      output = adapter_.run({event, disk(), daemon}).text;
    } catch (const std::exception& error) {
      // The libraries throw other types, which mean that an adapter took something for granted.
      require(typeid(error) == typeid(RpcError) || typeid(error) == typeid(std::runtime_error),
              "an adapter fails only with errors of its own", error.what());
    }
    require(!fs::exists(options_.paths.spool()), "nothing is spooled while the daemon answers");
    return output;
  }

  const Adapter& adapter_;
  Home home_;
  ClientOptions options_ = furnish(home_);
  PrivateDaemon daemon_{options_.paths};
  fs::path transcript_file_ = home_.project() / "transcript";
  std::string transcript_;
};

}  // namespace

void hooks(std::string_view script) {
  const std::string_view title = take_line(script);
  if (title == "readers") return hook_readers(script);
  for (const Adapter* adapter : all_adapters()) {
    if (adapter->profile->name == title.substr(0, title.find(' ')))
      ScriptedHost(*adapter, title.ends_with(" piped")).play(script);
  }
}

}  // namespace reprise::fuzz
