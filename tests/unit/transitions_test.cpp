#include "daemon/session/transitions.hpp"

#include "daemon/session/checkpoint.hpp"
#include "tests/unit/world.hpp"

namespace reprise {
namespace {

/// A session with a pin, a todo and the skills `a` and `b`, whose first message has been answered.
struct Underway : World {
  Underway() {
    load(install("a"));
    load(install("b"));
    state.work.pins.push_back({.row = 7, .id = 7, .info = {.name = "rule", .text = "Obey."}});
    state.work.task.todos.push_back({"Finish."});
    store(settle(state, "m1", inputs()).state);
    take();
  }

  /// As the store would: gives each new injection an id.
  void store(SessionState next) {
    state = std::move(next);
    for (TrackedInjection& each : state.context.injections) {
      if (each.injection.id == 0) each.injection.id = ++last_id;
    }
  }

  /// As a client would, at the time 100.
  void take() {
    for (TrackedInjection& each : state.context.injections) {
      if (each.state == InjectionState::owed) each.state = InjectionState::issued;
      each.changed = 100;
    }
  }

  [[nodiscard]] Observation seeing(const std::vector<std::string>& names,
                                   std::set<Kind> kinds = {}) const {
    std::vector<std::string> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(fmt::format("/user/{}/SKILL.md", name));
    return observe_items(state, std::move(kinds), paths);
  }

  void compact_and_take(const std::string& key = "c1") {
    store(compact(state, {key}, inputs()).state);
    take();
  }

  /// Reconciles, and plans what that leaves due.
  std::vector<std::string> check(const Observation& seen) {
    const Outcome outcome = reconcile(state, seen, inputs());
    store(settle(outcome.state, std::nullopt, inputs()).state);
    return outcome.missing;
  }

  [[nodiscard]] std::string owed() const {
    std::string labels;
    for (const TrackedInjection& each : state.context.injections) {
      if (each.state == InjectionState::owed) labels += label_of(each.injection) + " ";
    }
    return labels;
  }

  std::int64_t last_id = 0;
};

TEST_CASE("a compaction keeps the work, and owes all of it that the host has not kept") {
  struct Row {
    std::vector<std::string> kept;
    std::optional<std::string> handoff;
    std::string owed;
  };
  for (const Row& row : std::vector<Row>{
           {{}, {}, "pins catalog b a task "},
           {{"a"}, {}, "pins catalog b task "},
           {{"a", "b"}, {}, "pins catalog task "},
           {{}, "So far.", "handoff pins catalog b a task "},
       }) {
    Underway it;
    Work before = it.state.work;
    for (LoadedSkill& skill : before.skills) ++skill.idle_epochs;
    const Outcome outcome =
        compact(it.state, {"c1", it.seeing(row.kept), row.handoff}, it.inputs());
    it.store(outcome.state);
    CHECK(it.owed() == row.owed);
    CHECK(outcome.omitted.size() == row.kept.size());
    CHECK(it.state.session.epoch == 1);
    CHECK((it.state.work.skills == before.skills && it.state.work.task == before.task));
  }
}

TEST_CASE("a reconciliation owes again exactly what the context lacks") {
  struct Row {
    bool compacted = false;
    std::vector<std::string> skills;
    std::set<Kind> kinds;
    std::string owed;
  };
  const std::set<Kind> both{Kind::pins, Kind::catalog};
  for (const Row& row : std::vector<Row>{
           {false, {"a", "b"}, both, ""},
           {false, {"a"}, both, "b "},
           {false, {"a", "b"}, {Kind::pins}, "catalog "},
           {true, {"a", "b"}, both, ""},
           {true, {"b"}, both, "a "},
           {true, {}, {}, "pins catalog b a "},
       }) {
    Underway it;
    if (row.compacted) it.compact_and_take();
    const std::int64_t epoch = it.state.session.epoch;
    CHECK(it.check(it.seeing(row.skills, row.kinds)).empty() == row.owed.empty());
    CHECK(it.owed() == row.owed);
    CHECK(it.state.session.epoch == epoch);
  }
}

TEST_CASE("a first request is held to the replay, text by text") {
  struct Row {
    std::string lost;
    std::optional<Timestamp> answered;
    std::vector<std::string> missing;
    std::string owed;
  };
  for (const Row& row : std::vector<Row>{
           {"", {}, {}, ""},
           {"a", {}, {"a"}, "a "},
           {"pins", 101, {"rule"}, "pins "},
           {"a", 99, {"a"}, ""},  // A later hook has made it good.
       }) {
    Underway it;
    it.compact_and_take();
    std::string texts;
    for (const TrackedInjection& each : it.state.context.injections) {
      if (label_of(each.injection) != row.lost) texts += each.injection.text;
    }
    Observation seen = observe_first_request(it.state, {injections_within(it.state, texts)});
    seen.time = row.answered;
    CHECK(it.check(seen) == row.missing);
    CHECK(it.owed() == row.owed);
  }
}

TEST_CASE_FIXTURE(Underway,
                  "a skill that the host was to keep, and did not, is planned after all") {
  store(compact(state, {"c1", seeing({"a"})}, inputs()).state);
  take();
  CHECK(check({.skills = {{"/user/a/SKILL.md", 0}}}) == std::vector<std::string>{"a"});
  CHECK(owed() == "a ");
}

TEST_CASE("an undo owes what was owed before, and keeps what has happened since") {
  struct Row {
    bool was_taken = false;
    std::function<void(Underway&)> since;
    std::string owed;
  };
  for (const Row& row : std::vector<Row>{
           {true, [](Underway&) {}, ""},
           {false, [](Underway&) {}, "pins catalog b a task "},
           {true, [](Underway& it) { it.load(it.install("c")); }, "catalog "},
           {true, [](Underway& it) { it.state = unload(it.state, {"/user/a/SKILL.md"}); }, ""},
       }) {
    Underway it;
    it.store(compact(it.state, {"c1"}, it.inputs()).state);
    if (row.was_taken) it.take();
    const SessionState before = it.state;
    it.store(compact(it.state, {.key = "c2", .handoff = "Lost."}, it.inputs()).state);
    row.since(it);
    const Work work = it.state.work;
    it.store(undo(it.state, checkpoint_of(before), before.context.injections));
    it.store(settle(it.state, std::nullopt, it.inputs()).state);
    CHECK(it.owed() == row.owed);
    CHECK(it.state.work.skills == work.skills);
    CHECK(it.state.session.compaction_key == "c1");
    CHECK(it.state.session.epoch == 2);
  }
}

TEST_CASE("a fork has its source's work, and is owed what its source was") {
  struct Row {
    std::function<void(Underway&)> before_fork;
    std::string owed;
  };
  for (const Row& row : std::vector<Row>{
           {[](Underway&) {}, ""},
           {[](Underway& it) { it.state.work.pins.push_back({8, 8, {.text = "New."}}); }, "pins "},
           {[](Underway& it) { it.store(compact(it.state, {}, it.inputs()).state); },
            "pins catalog b a task "},
       }) {
    Underway it;
    row.before_fork(it);
    const Work source = it.state.work;
    it.store(inherit({.session = {.host = "test", .id = "fork"}}, it.state));
    CHECK((it.state.work.skills == source.skills && it.state.work.task == source.task));
    CHECK(it.state.work.pins.size() == source.pins.size());
    it.store(settle(it.state, std::nullopt, it.inputs()).state);
    CHECK(it.owed() == row.owed);
    CHECK(it.state.session.id == "fork");
  }
}

TEST_CASE_FIXTURE(Underway, "a fork that is noticed late keeps its own work, as the newer") {
  const SessionState source = state;
  state = {.session = {.host = "test", .setup_complete = true}};
  load(install("own"));
  store(compact(inherit(state, source), {}, inputs()).state);
  CHECK(owed() == "pins catalog own b a task ");
}

}  // namespace
}  // namespace reprise
