#include <fstream>

#include <fmt/core.h>

#include "config/shared_pins.hpp"
#include "proto/codec.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/lab.hpp"
#include "tests/bench/workload.hpp"

namespace reprise::bench {
namespace {

Work running(std::string name, Program& program) {
  return {.name = std::move(name), .run = [&] { program.run(); }};
}

}  // namespace

void hook_process() {
  Lab lab(200);
  const json::object session = lab.session("claude-code", "s");
  lab.call("session.message", {{"session", session}});
  Program hook = lab.program("reprise-hook", {"claude-code"});
  Program nothing = lab.program("/bin/true");

  Work command = running("reprise-hook records a command", hook);
  std::string text;
  command.prepare = [&] {
    text = "make test-" + lab.new_id().substr(0, 8);
    hook.give(lab.hook_input("s", {{"hook_event_name", "PostToolUse"},
                                   {"tool_name", "Bash"},
                                   {"tool_use_id", lab.new_id()},
                                   {"tool_input", {{"command", text}}},
                                   {"tool_response", {{"stdout", "done"}}}}));
  };
  compare(command, running("/bin/true", nothing), 2000, 1.5);
  require(serialize_json(lab.call("session.preview", {{"session", session}})).find(text) !=
              std::string::npos,
          "the last check in the task state");

  Work usage = running("reprise-hook reads a turn and records its usage", hook);
  std::size_t turns = 0;
  usage.prepare = [&] {
    std::ofstream(lab.home() / "transcript.jsonl", std::ios::app) << transcript_turn(turns++);
    hook.give(lab.hook_input("s", {{"hook_event_name", "Stop"}}));
  };
  compare(usage, running("/bin/true", nothing), 2000, 1.5);
  require(member(lab.call("session.get", {{"session", session}}), "usage", "input_tokens") == turns,
          "each turn to be counted");
}

void guard_hook() {
  constexpr int rules = 100;
  for (const bool are_shared : {false, true}) {
    Lab lab(0);
    for (int number = 0; number < rules; ++number) {
      const std::string text = fmt::format("Think twice before step {} of the release.", number);
      const Trigger before{
          {fmt::format("git step-{} *", number)}, {fmt::format("db/{}/**", number)}, true};
      if (are_shared) {
        write_file(shared_pins_folder(lab.project()) / fmt::format("{}.md", number),
                   as_shared_pin(text, before));
      } else {
        lab.call(
            "pins.set",
            {{"directory", lab.project().string()}, {"text", text}, {"before", encode(before)}});
      }
    }
    Program hook = lab.program("reprise-hook", {"claude-code"});
    Program nothing = lab.program("/bin/true");
    const auto give = [&](const char* command) {
      hook.give(lab.hook_input("s", {{"hook_event_name", "PreToolUse"},
                                     {"tool_name", "Bash"},
                                     {"tool_input", {{"command", command}}}}));
    };
    write_file(lab.home() / "transcript.jsonl", "");
    lab.daemon();
    give("git step-99 now");
    hook.run();
    require(hook.output().find("deny") != std::string::npos, "a rule to hold a call");
    Work check = running(are_shared ? "The same with 100 shared files"
                                    : "reprise-hook checks a command against 100 rules",
                         hook);
    check.prepare = [&] { give("cd src && git status --short | head -20"); };
    check.check = [&] { require(hook.output().empty(), "no rule to match"); };
    compare(check, running("/bin/true", nothing), 2000, 1.5);
  }
}

void usage_call() {
  Lab lab(0);
  const auto usage = [&] {
    return json::object{{"session", lab.session("opencode", "s")},
                        {"key", lab.new_id()},
                        {"input_tokens", 50'000},
                        {"cached_tokens", 40'000},
                        {"output_tokens", 500}};
  };
  compare(lab.calling("session.usage with a key, committed", "session.usage", usage),
          lab.redis_set(), 10'000, 3);
  compare(lab.calling("The same with a call id, as the libraries send it", "session.usage",
                      [&] { return lab.stamped(usage()); }),
          lab.redis_set(), 10'000, 3);
}

void message_call() {
  Lab lab(200);
  std::size_t number = 0;
  json::object session;
  // A session is offered each skill once, so one that went on for ever would have an easier time.
  const auto message = [&] {
    if (number % 50 == 0) {
      session = lab.session("opencode", lab.new_id());
      lab.call("session.message", {{"session", session}});
      const json::value list = lab.call("skills.list", {{"directory", lab.project().string()}});
      for (const json::value& skill : elements_of(member(list, "skills")).first(3)) {
        lab.call("skills.load", {{"session", session}, {"name", member(skill, "name")}});
      }
    }
    return lab.stamped({{"session", session}, {"key", lab.new_id()}, {"text", prompt(number++)}});
  };
  Work work =
      lab.calling("session.message, 200 skills, with suggestions", "session.message", message);
  int suggestions = 0;
  work.check = [&, answered = work.check] {
    answered();
    if (lab.wire().reply().find(R"("kind":"suggestion")") != std::string::npos) ++suggestions;
  };
  compare(work, lab.redis_set(), 5000, 20);
  require(suggestions > 0, "some suggestions");
}

void cold_start() {
  Lab lab(200);
  Program hook = lab.program("reprise-hook", {"claude-code"});
  Program stop = lab.program("reprise", {"stop"});
  Program node = lab.program(installed("node").c_str(), {"-e", "0"});

  Work start = running("Cold start to the first replay, 200 skills", hook);
  start.prepare = [&] {
    hook.give(lab.hook_input(lab.new_id(), {{"hook_event_name", "SessionStart"}}));
  };
  start.check = [&] {
    stop.run();
    require(hook.output().find("<available-skills") != std::string::npos, "a catalog");
  };
  compare(start, running("node -e 0", node), 100, 1);

  start.name = "The same, with no database yet";
  start.prepare = [&, give = start.prepare] {
    fs::remove_all(lab.home() / ".local/state");
    give();
  };
  compare(start, running("node -e 0", node), 100, 1);
}

}  // namespace reprise::bench
