#include <chrono>
#include <fstream>

#include <fmt/core.h>

#include "tests/bench/benchmarks.hpp"
#include "tests/bench/lab.hpp"
#include "tests/bench/workload.hpp"

namespace reprise::bench {
namespace {

/// A daemon with sessions in 100 projects, each set up and with one request.
struct Crowd {
  explicit Crowd(std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
      json::object session = lab.session("test", lab.new_id());
      session["directory"] = (lab.home() / std::to_string(i * 100 / size)).string();
      lab.call("session.message", {{"session", session}, {"key", "first"}});
      lab.call("session.usage", {{"session", session}, {"input_tokens", 9}, {"output_tokens", 1}});
      sessions.push_back(std::move(session));
    }
  }

  /// Far from the last one, so that no cache helps.
  const json::object& any() { return sessions[(picked += 7919) % sessions.size()]; }

  Lab lab{5};
  std::vector<json::object> sessions;
  std::size_t picked = 0;
};

/// A Claude Code session whose hook has caught up with its transcript.
struct Conversation {
  explicit Conversation(std::size_t bytes) {
    lab.call("session.message", {{"session", lab.session("claude-code", "s")}});
    while (std::cmp_less(static_cast<std::streamoff>(transcript.tellp()), bytes)) {
      transcript << transcript_turn(turns++);
    }
    for (int hooks = 0; hooks < 100 && !has_counted_all(); ++hooks) {
      add_turn();
      hook.run();
    }
  }

  bool has_counted_all() {
    const json::value state =
        lab.call("session.get", {{"session", lab.session("claude-code", "s")}});
    return member(state, "usage", "input_tokens") == turns;
  }

  void add_turn() {
    transcript << transcript_turn(turns++) << std::flush;
    hook.give(lab.hook_input("s", {{"hook_event_name", "PostToolBatch"}}));
  }

  Work next_hook(std::string name) {
    return {.name = std::move(name),
            .run = [this] { hook.run(); },
            .prepare = [this] { add_turn(); },
            .check = [this] { require(has_counted_all(), "each turn, once"); }};
  }

  Lab lab{5};
  Program hook = lab.program("reprise-hook", {"claude-code"});
  std::ofstream transcript{lab.home() / "transcript.jsonl"};
  std::size_t turns = 0;
};

/// A saved file makes the next call read that skill, and make a new catalog.
Work scanning(Lab& lab, std::size_t skills) {
  const json::object place{{"directory", lab.project().string()}};
  require(elements_of(member(lab.call("skills.list", place), "skills")).size() == skills,
          "every skill to be found");
  return lab.calling(fmt::format("a change among {} skills", skills), "skills.get", [&lab, place] {
    const std::string name = lab.new_id();
    write_file(lab.skills() / "new/SKILL.md",
               fmt::format("---\nname: {}\ndescription: New.\n---\n", name));
    json::object params = place;
    params["name"] = name;
    return params;
  });
}

}  // namespace

void many_sessions() {
  Crowd large(100'000);
  Crowd small(10'000);
  const auto compare_call = [&](const std::string& name, const char* method, const auto& make) {
    compare(large.lab.calling(name + ", 100,000 sessions", method, [&] { return make(large); }),
            small.lab.calling("10,000", method, [&] { return make(small); }), 3000, 1.5);
  };
  const auto fact = [](Crowd& crowd) {
    return crowd.lab.stamped({{"session", crowd.any()},
                              {"key", crowd.lab.new_id()},
                              {"input_tokens", 9},
                              {"output_tokens", 1}});
  };
  for (const char* method :
       {"session.usage", "session.message", "session.compacted", "session.get"}) {
    compare_call(method, method, fact);
  }
  compare_call("session.list by an id's prefix", "session.list", [](Crowd& crowd) {
    return json::object{{"id_prefix", text_of(crowd.any().at("id")).substr(0, 8)}};
  });
  compare_call("session.list by project", "session.list", [](Crowd& crowd) {
    return json::object{{"directory", crowd.any().at("directory")}, {"limit", 5}};
  });
  compare_call("session.list by an absent host", "session.list",
               [](Crowd& /*crowd*/) { return json::object{{"host", "codex"}}; });

  const Program of_large = large.lab.program("reprise", {"status"});
  const Program of_small = small.lab.program("reprise", {"status"});
  compare({"reprise status, 100,000 sessions", [&] { of_large.run(); }},
          {"10,000", [&] { of_small.run(); }}, 300, 1.5);
}

void long_transcript() {
  Conversation large(100'000'000);
  Conversation small(10'000'000);
  compare(large.next_hook("A hook with a 100 MB transcript"), small.next_hook("10 MB"), 1000, 1.5);
}

void recall_search() {
  constexpr std::size_t files = 200;
  constexpr std::size_t bytes_of_each = 5'000'000;
  Lab lab(5);
  const fs::path folder = lab.home() / ".claude/projects/project";
  fs::create_directories(lab.project());
  std::string rows = serialize_json(json::object{{"cwd", lab.project().string()}}) + '\n';
  for (std::size_t turn = 0; rows.size() < bytes_of_each; ++turn) rows += transcript_turn(turn);
  const auto prompt = [](std::string_view text) {
    return fmt::format(R"({{"type":"user","message":{{"content":"{}"}}}})", text) + '\n';
  };
  for (std::size_t file = 0; file < files; ++file) {
    write_file(folder / fmt::format("s{}.jsonl", file),
               rows + prompt(file == 0 ? "E_NEEDLE_42 E_USUAL_7" : "E_USUAL_7"));
  }
  lab.daemon();
  for (const auto& [query, name] :
       {std::pair("E_NEEDLE_42", "recall of one identifier in 1 GB"),
        {"E_USUAL_7", "The same, at the end of each of the 200 files"}}) {
    const Program recall = lab.program("reprise", {"recall", "--all", query});
    const Program grep({installed("grep"), "-rci", query, folder}, {});
    std::int64_t peak_kib = 0;
    const auto has_found = [&] {
      require(recall.output().find("(place ") != std::string::npos, "recall to find its query");
    };
    compare({.name = name, .run = [&] { peak_kib = recall.run(); }, .check = has_found},
            {"grep -rci", [&] { grep.run(); }}, 7, 2);
    print_figure("Its memory at the peak",
                 fmt::format("{:.1f} MB", static_cast<double>(peak_kib) / 1024), "50 MB",
                 peak_kib / 1024 < 50);
  }
}

void audit_of_history() {
  constexpr std::size_t files = 200;
  constexpr std::size_t bytes_of_each = 5'000'000;
  Lab lab(5);
  const fs::path folder = lab.home() / ".claude/projects/project";
  fs::create_directories(lab.project());
  std::string rows = serialize_json(json::object{{"cwd", lab.project().string()}}) + '\n' +
                     R"({"type":"user","uuid":"p","message":{"content":"Mend it."}})" + '\n';
  for (std::size_t turn = 0; rows.size() < bytes_of_each; ++turn) rows += transcript_turn(turn);
  const std::string compaction = R"({"type":"system","subtype":"compact_boundary","uuid":"c"})";
  for (std::size_t file = 0; file < files; ++file)
    write_file(folder / fmt::format("s{}.jsonl", file),
               rows + (file % 4 == 0 ? compaction : "") + '\n');
  lab.daemon();
  const Program audit = lab.program("reprise", {"audit"});
  const auto began = std::chrono::steady_clock::now();
  audit.run();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  require(audit.output().starts_with("50 compactions in 200 sessions"), "audit to count them all");
  print_figure("audit of 1 GB, a quarter of it compacted", fmt::format("{:.1f} s", took.count()),
               "10 s", took.count() < 10);
}

void many_skills() {
  Lab large(2000);
  Lab small(200);
  Work work = scanning(large, 2000);
  work.name[0] = 'A';
  compare(work, scanning(small, 200), 50, 12);
}

}  // namespace reprise::bench
