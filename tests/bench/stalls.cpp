#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include <fmt/core.h>

#include "tests/bench/benchmarks.hpp"
#include "tests/bench/lab.hpp"
#include "tests/bench/workload.hpp"

namespace reprise::bench {
namespace {

using namespace std::chrono_literals;
using Milliseconds = std::chrono::duration<double, std::milli>;

Milliseconds time_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

std::string in_ms(Milliseconds time) {
  return fmt::format("{:.1f} ms", time.count());
}

/// The slowest of the `session.usage` calls that another session makes, a thousand a second.
Milliseconds slowest_call_during(Lab& lab, const std::function<void()>& work) {
  const json::object session{{"host", "test"}, {"id", "other"}, {"directory", "/"}};
  const json::object usage{{"session", session}, {"input_tokens", 9}, {"output_tokens", 1}};
  lab.call("session.usage", usage);
  const std::string request =
      serialize_json(json::object{
          {"jsonrpc", "2.0"}, {"id", 1}, {"method", "session.usage"}, {"params", usage}}) +
      '\n';
  Wire wire(lab.socket());
  std::future<void> done = std::async(std::launch::async, work);
  Milliseconds slowest{};
  while (done.wait_for(1ms) != std::future_status::ready) {
    slowest = std::max(slowest, time_of([&] { wire.exchange(request); }));
    require(wire.reply().find(R"("result")") != std::string::npos, "a result");
  }
  done.get();
  return slowest;
}

void print_stall(Lab& lab, std::string_view during, const std::function<void()>& work) {
  Milliseconds taken{};
  const Milliseconds slowest = slowest_call_during(lab, [&] { taken = time_of(work); });
  const Milliseconds usual = slowest_call_during(lab, [&] { std::this_thread::sleep_for(taken); });
  print_figure(fmt::format("Slowest other call, {}", during), in_ms(slowest), "25 ms",
               slowest <= 25ms);
  print_figure(fmt::format("  against as long ({}) with none", in_ms(taken)), in_ms(usual), "",
               true);
}

/// Gives a session 20 skills, and so many compactions.
void add_history(Lab& lab, int compactions) {
  const json::object session = lab.session("test", "long");
  const json::value list = lab.call("skills.list", {{"directory", lab.project().string()}});
  for (const json::value& skill : elements_of(member(list, "skills")).first(20))
    lab.call("skills.load", {{"session", session}, {"name", member(skill, "name")}});
  for (int i = 0; i < compactions; ++i) {
    lab.call("session.compacted", {{"session", session}, {"key", lab.new_id()}});
    lab.call("session.summary",
             {{"session", session}, {"text", std::string(8000, 's') + lab.new_id()}});
  }
}

/// One Claude Code session's hooks, with a transcript of its own.
class Agent {
 public:
  Agent(const Lab& lab, std::string id) : lab_(lab), id_(std::move(id)) {}

  void fire(json::object event) const {
    static_cast<void>(output_of(std::move(event), {"claude-code"}));
  }

  [[nodiscard]] std::string output_of(json::object event, const Strings& arguments) const {
    event["session_id"] = id_;
    event["cwd"] = lab_.project().string();
    event["transcript_path"] = transcript().string();
    Program hook = lab_.program("reprise-hook", arguments);
    hook.give(serialize_json(event));
    hook.run();
    return hook.output();
  }

  /// Loads a long skill, works, and compacts. Whether the twelve hooks bring all of it, once.
  [[nodiscard]] bool round_is_whole(std::size_t round) const {
    const std::string name = fmt::format("{}-{}", id_, round);
    std::string text = "Base directory for this skill: /skills/long\n";
    for (int line = 0; line < 400; ++line)
      text += fmt::format("Rule {} of {}, which is to be followed.\n", line, name);
    const json::object message{{"content", json::array(1, json::object{{"text", text}})}};
    append(serialize_json(json::object{{"type", "user"}, {"isMeta", true}, {"message", message}}) +
           '\n');
    for (std::size_t turn = 0; turn < 5; ++turn) {
      append(transcript_turn((5 * round) + turn));
      fire({{"hook_event_name", "PostToolBatch"}});
    }
    write_file(lab_.skills() / id_ / "SKILL.md", fmt::format("---\ndescription: {}\n---\n", name));
    fire({{"hook_event_name", "SessionStart"}, {"source", "resume"}});
    fire({{"hook_event_name", "PreCompact"}});

    std::vector<std::future<std::string>> parts;
    for (int part = 1; part <= 12; ++part) {
      parts.push_back(std::async(std::launch::async, [this, part] {
        return output_of({{"hook_event_name", "SessionStart"}, {"source", "compact"}},
                         {"claude-code", "--part", std::to_string(part)});
      }));
    }
    std::string request;
    for (std::future<std::string>& part : parts) request += part.get();
    for (int line = 0; line < 400; ++line) {
      const std::string rule = fmt::format("Rule {} of {},", line, name);
      if (request.find(rule) == std::string::npos || request.find(rule) != request.rfind(rule))
        return false;
    }
    return request.find("</available-skills>") != std::string::npos;
  }

  void append(const std::string& rows) const { std::ofstream(transcript(), std::ios::app) << rows; }

 private:
  [[nodiscard]] fs::path transcript() const { return lab_.home() / (id_ + ".jsonl"); }

  const Lab& lab_;
  std::string id_;
};

/// Of three for each session.
int whole_requests(int sessions) {
  Lab lab(1000);
  lab.wire();
  std::atomic<int> whole = 0;
  std::vector<std::future<void>> running;
  running.reserve(static_cast<std::size_t>(sessions));
  for (int i = 0; i < sessions; ++i) {
    running.push_back(std::async(std::launch::async, [&lab, &whole, i] {
      const Agent agent(lab, fmt::format("agent{}", i));
      agent.fire({{"hook_event_name", "UserPromptSubmit"}});
      for (std::size_t round = 0; round < 3; ++round) whole += agent.round_is_whole(round) ? 1 : 0;
    }));
  }
  for (std::future<void>& each : running) each.get();
  return whole;
}

}  // namespace

void other_sessions() {
  Lab lab(5000);
  print_stall(lab, "a scan of 5,000 skills", [&] {
    const json::object first{{"session", lab.session("opencode", "s")}, {"text", prompt(0)}};
    for (int message = 0; message < 2; ++message) lab.call("session.message", first);
    lab.call("skills.list", {{"directory", lab.project().string()}});
  });

  add_history(lab, 500);
  const Program status = lab.program("reprise", {"status"});
  const Program history = lab.program("reprise", {"history", "long"});
  print_stall(lab, "status and history", [&] {
    for (int i = 0; i < 10; ++i) status.run();
    history.run();
  });

  const json::object large = lab.session("test", "large");
  for (int i = 0; i < 200; ++i) {
    lab.call("session.compacted", {{"session", large}, {"key", lab.new_id()}});
    lab.call("session.summary",
             {{"session", large}, {"text", std::string(1'000'000, 's') + lab.new_id()}});
  }
  const Program forget = lab.program("reprise", {"forget", "large"});
  print_stall(lab, "a forget of 200 MB", [&] { forget.run(); });
}

void large_catalog() {
  Lab large(5000);
  Lab small(500);
  const auto compacting = [](Lab& lab, std::string name) {
    add_history(lab, 1);
    return lab.calling(std::move(name), "session.compacted", [&lab] {
      return lab.stamped({{"session", lab.session("test", "long")}, {"key", lab.new_id()}});
    });
  };
  compare(compacting(large, "A compaction's replay, 5,000 skills"), compacting(small, "500"), 300,
          1.5);
}

void long_history() {
  Lab large(200);
  Lab small(200);
  add_history(large, 500);
  add_history(small, 50);
  const Program of_large = large.program("reprise", {"status"});
  const Program of_small = small.program("reprise", {"status"});
  compare({"reprise status, 500 compactions", [&] { of_large.run(); }},
          {"50", [&] { of_small.run(); }}, 300, 1.2);
}

void first_hook() {
  constexpr std::size_t requests = 40'000;
  Lab lab(200);
  lab.wire();
  const Agent agent(lab, "s");
  for (std::size_t i = 0; i < requests; ++i) agent.append(transcript_turn(i));
  const auto hook = [&] { agent.fire({{"hook_event_name", "UserPromptSubmit"}}); };
  const auto counted = [&] {
    return member(lab.call("session.get", {{"session", lab.session("claude-code", "s")}}), "usage",
                  "input_tokens");
  };
  const Milliseconds first = time_of(hook);
  int hooks = 1;
  for (; counted() != requests; ++hooks) {
    require(hooks < 100, "every request to be counted in the end");
    hook();
  }
  print_figure("The first hook on 40,000 requests", in_ms(first), "1 s", first <= 1s);
  print_figure("  against one that has caught up", in_ms(time_of(hook)), "", true);
  print_figure("  hooks until all are counted", std::to_string(hooks), "", true);
}

void frozen_daemon() {
  constexpr int hooks = 50;
  Lab lab(200);
  const auto daemon = static_cast<pid_t>(member(lab.call("daemon.info", {}), "pid").as_int64());
  const Agent agent(lab, "s");
  const auto hook = [&] { agent.fire({{"hook_event_name", "UserPromptSubmit"}}); };
  hook();
  require(kill(daemon, SIGSTOP) == 0, "the daemon to freeze");
  const Milliseconds first = time_of(hook);
  Milliseconds slowest{};
  for (int i = 0; i < hooks; ++i) slowest = std::max(slowest, time_of(hook));
  require(kill(daemon, SIGCONT) == 0, "the daemon to go on");
  print_figure("The slowest later hook, with the daemon frozen", in_ms(slowest), "50 ms",
               slowest <= 50ms);
  print_figure("  against the first", in_ms(first), "", true);
}

void busy_sessions() {
  const int whole = whole_requests(10);
  print_figure("Whole first requests, 1,000 skills, 10 sessions", fmt::format("{} of 30", whole),
               "30 of 30", whole == 30);
  print_figure("  against one session", fmt::format("{} of 3", whole_requests(1)), "", true);
}

}  // namespace reprise::bench
