#include "client/hosts/codex/reader.hpp"

#include <fmt/core.h>

#include "client/hosts/codex/reader_outputs.hpp"
#include "tests/hosts/memory_files.hpp"
#include "tests/hosts/recording.hpp"

namespace reprise::hosts::codex {
namespace {

/// A transcript that is read as it is written, each row by a reader with the last one's state.
class Transcript {
 public:
  void row(std::string_view type, json::object payload) {
    json::object fields{{"type", type}, {"payload", std::move(payload)}};
    if (is_paginated) fields["ordinal"] = rows_++;
    const std::string line = serialize_json(fields);
    const fs::path file = "/rollout.jsonl";
    const auto start = std::ssize(files_.texts[file]);
    files_.texts[file] += line + '\n';
    RolloutReader reader({files_, file});
    reader.restore(state_);
    read_line(reader, line, start, events_);
    state_ = reader.save();
  }

  void item(json::object fields) {
    row("event_msg", {{"type", "item_completed"}, {"item", std::move(fields)}});
  }
  void prompt(std::string_view text) {
    row("event_msg", {{"type", "user_message"}, {"message", text}});
  }
  void call(std::string_view id, std::string_view tool, const json::object& arguments) {
    row("response_item", {{"type", "function_call"},
                          {"call_id", id},
                          {"name", tool},
                          {"arguments", serialize_json(arguments)}});
  }
  void free_call(std::string_view id, std::string_view tool, std::string_view input) {
    row("response_item",
        {{"type", "custom_tool_call"}, {"call_id", id}, {"name", tool}, {"input", input}});
  }
  void output(std::string_view id, std::string_view text) {
    row("response_item", {{"type", "function_call_output"}, {"call_id", id}, {"output", text}});
  }
  void execution(std::string_view id, std::string_view process, std::string_view line, int exit) {
    item({{"type", "CommandExecution"},
          {"id", id},
          {"process_id", process},
          {"command", json::array{"sh", "-lc", line}},
          {"cwd", "file:///my%20work"},
          {"aggregated_output", "printed"},
          {"exit_code", exit}});
  }

  static json::object message(std::string_view role, std::string_view text) {
    return {{"type", "message"},
            {"role", role},
            {"content", json::array(1, json::object{{"text", text}})}};
  }

  /// For each event of a `type`, what it has at these JSON pointers. A dash stands for nothing.
  [[nodiscard]] Lines found(std::string_view type,
                            std::initializer_list<const char*> fields) const {
    Lines lines;
    for (const Event& each : events_) {
      const json::value all = each.to_json();
      if (text_of(member(all, "type")) != type) continue;
      std::string& line = lines.emplace_back();
      for (const char* field : fields) {
        boost::system::error_code error;
        const json::value* value = all.find_pointer(field, error);
        if (!line.empty()) line += '|';
        line += value == nullptr ? "-" : optional_text(*value).value_or(serialize_json(*value));
      }
    }
    return lines;
  }

  bool is_paginated = false;

 private:
  MemoryFiles files_;
  json::value state_ = json::object();
  std::int64_t rows_ = 0;
  Events events_;
};

TEST_CASE_FIXTURE(Transcript, "Codex: a command's status is in the header of its output") {
  call("a", "exec_command", {{"cmd", "make"}});
  output("a", "Chunk ID: 1\nProcess exited with code 2\nOutput:\nProcess exited with code 9");
  call("b", "exec_command", {{"cmd", "echo"}});
  output("b", "Command: echo '\nOutput:\n'\nChunk ID: 2\nProcess exited with code 0\nOutput:\nhi");
  call("c", "shell", {{"command", json::array{"bash", "-lc", "ls x"}}});
  output("c", R"({"output":"no x","metadata":{"exit_code":1}})");
  call("d", "exec_command", {{"cmd", "sleep 9"}});
  output("d", "Chunk ID: 3\nProcess exited with code -1\nOutput:\ncut");
  free_call("e", "apply_patch", "*** Begin Patch");
  output("e", "no such lines");
  call("f", "exec_command", {{"cmd", "rm -r data"}});
  output("f", "exec command rejected by user");
  CHECK(found("tool_result", {"/id", "/exit", "/end", "/text"}) ==
        Lines{"a|2|-|Process exited with code 9", "b|0|-|hi", "c|1|-|no x", "d|-|failed|cut",
              "e|-|failed|no such lines", "f|-|not_run|exec command rejected by user"});
  CHECK(found("tool_call", {"/arguments/command"}).at(2) == "ls x");
  CHECK(found("user_decision", {"/decision", "/call"}) == Lines{"refusal|f"});
}

TEST_CASE_FIXTURE(Transcript, "Codex: a job ends when a poll or an item says so") {
  call("a", "exec_command", {{"cmd", "make"}});
  output("a", "Chunk ID: 1\nProcess running with session ID 71\nOutput:\n");
  call("b", "write_stdin", {{"session_id", 71}});
  output("b", "Chunk ID: 2\nProcess exited with code 2\nOutput:\nbroken");
  call("c", "exec_command", {{"cmd", "make docs"}});
  execution("c", "72", "make docs", 3);
  output("c", "Chunk ID: 3\nProcess running with session ID 72\nOutput:\n");
  CHECK(found("tool_result", {"/id", "/job"}) == Lines{"a|71", "b|-", "c|72"});
  CHECK(found("job_changed", {"/job", "/exit", "/output"}) == Lines{"71|2|broken", "72|3|printed"});
}

TEST_CASE_FIXTURE(Transcript,
                  "Codex: a script's commands, patches and jobs are calls of their own") {
  is_paginated = true;
  free_call("s", "exec",
            R"(text(await Promise.all([run({cmd: "make"}), run({cmd: 'serve \'a\''})])))");
  execution("exec-1", "71", "make", 2);
  item({{"type", "FileChange"},
        {"id", "exec-2"},
        {"status", "completed"},
        {"changes", json::object{{"/p/a.c", json::object{{"type", "add"}}}}}});
  output(
      "s",
      "Script completed\nOutput:\n"
      R"([{"chunk_id":"1","exit_code":2,"output":""},{"chunk_id":"2","session_id":72,"output":""}])");
  execution("exec-3", "72", "serve 'a'", 1);
  CHECK(found("tool_call", {"/id", "/arguments/cmd", "/directory"}) ==
        Lines{"s|-|-", "exec-1|make|/my work", "exec-2|-|-", "s/72|serve 'a'|-"});
  CHECK(found("tool_call", {"/arguments"}).at(2) == "*** Update File: /p/a.c\n");
  CHECK(
      found("tool_result", {"/id", "/exit", "/job", "/unseen"}) ==
      Lines{"exec-1|2|-|true", "exec-2|-|-|true", "s/72|-|72|true", "s|-|-|-", "exec-3|-|-|true"});
  CHECK(found("job_changed", {"/job", "/exit"}) == Lines{"72|1"});
}

TEST_CASE_FIXTURE(Transcript,
                  "field report 82: in a legacy thread, a script's results are its commands'") {
  const auto script = [this](std::string_view id, std::string_view code, std::string_view printed) {
    free_call(id, "exec", code);
    output(id, fmt::format("Script completed\nOutput:\n{}", printed));
  };
  script(
      "a", R"([run({cmd: "make"}), run({cmd: "serve"}), run({"cmd":"test"})])",
      R"([{"chunk_id":"1","exit_code":2,"output":"no\nrule"},)"
      R"({"chunk_id":"2","session_id":71,"output":""},{"chunk_id":"3","session_id": 72,"output":""}])");
  script("unprinted", R"(run({cmd: "make"}); run({cmd: "ls"}))",
         R"({"chunk_id":"4","exit_code":0,"output":""})");
  script("computed", "run({cmd: `make ${it}`})", R"({"chunk_id":"5","exit_code":1,"output":""})");
  const json::object exited{{"status", "Exited"}};
  const json::object jobs{{"sessions", json::object{{"71", exited}, {"72", exited}}}};
  row("world_state", {{"state", json::object{{"command_sessions", jobs}}}});
  script("poll", "poll({session_id: 72})", R"({"chunk_id":"6","exit_code":3,"output":"broken"})");
  row("event_msg", {{"type", "task_complete"}});
  CHECK(found("tool_call", {"/id", "/arguments/cmd"}) ==
        Lines{"a|-", "a/0|make", "a/1|serve", "a/2|test", "unprinted|-", "computed|-", "poll|-"});
  CHECK(found("tool_result", {"/id", "/exit", "/text"}).at(0) == "a/0|2|no\nrule");
  CHECK(found("job_changed", {"/job", "/exit"}) == Lines{"72|3", "71|-"});
}

TEST_CASE("Codex: of an output that is over the limit, the model has only the ends") {
  CHECK(text_given("0123456789", 2) == "0123…truncated…6789");
  CHECK(text_given("0123456789", 0) == "0123456789");
  CHECK(text_given("aééééé", 1) == "a…truncated…é");
}

TEST_CASE("Codex: what a script prints as JSON gets its lines back, however it is nested or cut") {
  const auto shown = [](std::string_view printed) {
    return result_in(fmt::format("Script completed\nOutput:\n{}", printed)).text;
  };
  for (const std::string_view printed : {
           R"({"output":"one\nsay \"two\"\n"})",
           R"([{"status":"fulfilled","value":{"output":"one\nsay \"two\"\n"}}])",
           R"(notes: {"result":{"value":{"output":"one\nsay \"two\"\n"}}})",
           R"({"output":"zero\…9 tokens truncated…\none\nsay \"two\"\n)",
       }) {
    CAPTURE(printed);
    CHECK(shown(printed).find("\none\nsay \"two\"\n") != std::string::npos);
  }
  const std::string file = "Print with `printf(\"a\\n\")`.\n{\"text\": \"a\\nb\"}\n";
  CHECK(shown(file) == file);
}

TEST_CASE_FIXTURE(Transcript, "Codex: a subagent is followed by its path, up to its conclusion") {
  item({{"type", "SubAgentActivity"}, {"kind", "started"}, {"agent_path", "/root/lint"}});
  for (const std::string_view kind : {"MESSAGE", "FINAL_ANSWER"}) {
    json::object news = message("", fmt::format("Message Type: {}\nPayload:\nTwo\nfaults", kind));
    news["type"] = "agent_message";
    news["author"] = "/root/lint";
    row("response_item", news);
  }
  CHECK(found("subagent_changed",
              {"/subagent/id", "/subagent/state", "/subagent/title", "/subagent/conclusion"}) ==
        Lines{"/root/lint|running|lint|-", "/root/lint|ended|-|Two\nfaults"});
}

TEST_CASE_FIXTURE(Transcript,
                  "Codex: without items, a subagent is followed by its tools' results") {
  call("a", "spawn_agent", {});
  output("a", R"({"agent_id":"t1","nickname":"Ada"})");
  call("b", "wait_agent", {});
  output("b", R"({"status":{"t1":{"completed":"Fine."}}})");
  call("c", "close_agent", {{"target", "t2"}});
  output("c", R"({"previous_status":"running"})");
  CHECK(found("subagent_changed",
              {"/subagent/id", "/subagent/state", "/subagent/title", "/subagent/conclusion"}) ==
        Lines{"t1|running|Ada|-", "t1|ended|-|Fine.", "t2|stopped|-|-"});
}

TEST_CASE_FIXTURE(Transcript,
                  "Codex: an editor's context is not the user's, also where it is kept") {
  constexpr std::string_view sent =
      "# Context from my IDE setup:\n\n## Open tabs:\n- a.c\n\n## My request for Codex:\nFix it.\n";
  prompt(sent);
  row("compacted", {{"replacement_history", json::array(1, message("user", sent))}});
  CHECK(found("user_message", {"/text"}) == Lines{"Fix it."});
  CHECK(found("compaction_ended", {"/kept/0/fingerprint"}) ==
        found("user_message", {"/fingerprint"}));
}

TEST_CASE_FIXTURE(Transcript, "Codex: the latest plan is approved by the order to implement it") {
  item({{"type", "Plan"}, {"text", "Use a list."}});
  prompt("Too slow.");
  item({{"type", "Plan"}, {"text", "Use a tree."}});
  prompt("Implement the plan.");
  prompt("Implement the plan.");
  prompt("PLEASE IMPLEMENT THIS PLAN:\nUse a heap.");
  CHECK(found("plan_approved", {"/text"}) == Lines{"Use a tree.", "Use a heap."});
  CHECK(found("user_message", {"/text"}).back() == "PLEASE IMPLEMENT THIS PLAN:");
}

TEST_CASE_FIXTURE(Transcript, "Codex: answers and the user's own commands are decisions") {
  call("q", "request_user_input",
       {{"questions", json::array{json::object{{"id", "db"}, {"question", "Which store?"}},
                                  json::object{{"id", "ui"}, {"question", "Which theme?"}}}}});
  output("q", R"({"answers":{"db":{"answers":["Files","user_note: one a day"]}}})");
  row("response_item",
      message("user",
              "<user_shell_command>\n<command>\ndate\n</command>\n<result>\nMonday\n</result>\n"
              "</user_shell_command>"));
  CHECK(found("user_decision", {"/decision", "/question", "/text"}) ==
        Lines{"answer|Which store?|Files\none a day", "shell_command|-|date"});
  CHECK(found("attachment", {"/origin", "/text"}) == Lines{"date|Monday\n"});
  CHECK(found("user_message", {"/text"}).empty());
}

TEST_CASE_FIXTURE(Transcript, "Codex: a turn's end says who ended it") {
  row("event_msg", {{"type", "task_complete"}, {"last_agent_message", "Done."}});
  row("event_msg", {{"type", "turn_aborted"}, {"reason", "interrupted"}});
  row("event_msg", {{"type", "task_complete"}, {"error", json::object{{"message", "No quota."}}}});
  row("event_msg", {{"type", "task_complete"}});
  CHECK(found("turn_ended", {"/by"}) == Lines{"model", "user", "error", "-"});
}

TEST_CASE_FIXTURE(Transcript, "Codex: a legacy rewind counts the prompts that are left") {
  for (const char* text : {"One", "Two", "Three"}) prompt(text);
  row("event_msg", {{"type", "thread_rolled_back"}, {"num_turns", 1}});
  prompt("Four");
  row("event_msg", {{"type", "thread_rolled_back"}, {"num_turns", 2}});
  const Lines marks = found("mark", {"/id"});
  CHECK(found("rewound", {"/to"}) == Lines{marks.at(2), marks.at(1)});
}

TEST_CASE_FIXTURE(Transcript, "Codex: a legacy fork does not count its source's requests") {
  const auto request = [this](int tokens) {
    row("token_usage_record", {{"usage", json::object{{"input_tokens", tokens}}}});
  };
  row("session_meta", {{"id", "3"}, {"forked_from_id", "1"}});
  row("session_meta", {{"id", "1"}});
  row("event_msg", {{"type", "task_started"}, {"turn_id", "2"}});
  request(10);
  row("event_msg", {{"type", "task_started"}, {"turn_id", "4"}});
  request(20);
  CHECK(found("forked", {"/source"}) == Lines{"1"});
  CHECK(found("usage", {"/request/input_tokens"}) == Lines{"20"});
}

TEST_CASE_FIXTURE(Transcript,
                  "Codex: a compaction counts once, even if its own row is unreadable") {
  row("compacted", {{"replacement_history", json::array()}});
  item({{"type", "ContextCompaction"}});
  item({{"type", "ContextCompaction"}});
  CHECK(found("compaction_ended", {"/kept/0/type"}) == Lines{"-", "user_message"});
}

TEST_CASE_FIXTURE(Transcript, "Codex: a row of a new kind is counted by its name") {
  row("weather", {});
  item({{"type", "Forecast"}});
  item({{"type", "Reasoning"}});
  CHECK(found("row_skipped", {"/kind"}) == Lines{"weather", "item_completed/Forecast"});
}

}  // namespace
}  // namespace reprise::hosts::codex
