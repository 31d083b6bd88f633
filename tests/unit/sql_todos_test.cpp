#include "daemon/tracker/sql_todos.hpp"

#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "daemon/session/task.hpp"

namespace reprise {
namespace {

using TodoLines = std::vector<std::string>;

/// "ID|TITLE|STATUS" for each change, after "forget" if the earlier todos go.
TodoLines changes_by(std::string_view sql) {
  const TodoEdit edit = todo_edit_in(sql);
  TodoLines lines;
  if (edit.forgets_all) lines.emplace_back("forget");
  for (const Todo& todo : edit.changes) {
    lines.push_back(fmt::format("{}|{}|{}", todo.id.value_or(""), todo.content.value_or(""),
                                todo.status.value_or("")));
  }
  return lines;
}

TEST_CASE("SQL that names its todos is followed") {
  CHECK(changes_by("INSERT INTO todos (id, title, description) VALUES\n"
                   "('a', 'It''s; one', upper('x')), (2, 'Two', NULL) -- a plan") ==
        TodoLines{"a|It's; one|pending", "2|Two|pending"});
  CHECK(changes_by("insert or replace into todos (status, id) values ('blocked', 'a')") ==
        TodoLines{"a||blocked"});
  CHECK(changes_by("UPDATE todos SET status = 'done', updated_at = datetime('now') "
                   "WHERE id IN ('a', 'b'); DELETE FROM todos WHERE id = 'c'") ==
        TodoLines{"a||completed", "b||completed", "c||deleted"});
}

TEST_CASE("SQL that changes no todo's title or status is passed over") {
  for (const char* sql : {"", "SELECT * FROM todos", "INSERT INTO todo_deps VALUES ('a', 'b')",
                          "UPDATE todos SET description = 'x' WHERE status = 'done'"})
    CHECK(changes_by(sql).empty());
}

/// The statuses that `sql` leaves of a todo in progress, a pending one and a completed one.
std::string statuses_after(const std::string& sql) {
  const TodoEdit edit = todo_edit_in(
      "INSERT INTO todos (id, title, status) VALUES ('a', 'A', 'in_progress'), "
      "('b', 'B', 'pending'), ('c', 'C', 'done');" +
      sql);
  Task task;
  task.update({.todo_changes = edit.changes}, "/");
  std::string statuses;
  for (const Todo& todo : task.todos) statuses += fmt::format("[{}]", todo.status.value_or(""));
  return statuses;
}

TEST_CASE("field report 85: SQL that chooses todos by their status is followed") {
  const std::string finish = "UPDATE todos SET status = 'done' ";
  for (const char* condition :
       {"status = 'in_progress'", "status NOT IN ('pending', 'blocked')", "status <> 'pending'",
        "id IN ('a', 'b') AND status != 'pending'", "id = 'a' OR id = 'c' RETURNING id"})
    CHECK(statuses_after(finish + "WHERE " + condition) == "[completed][pending][completed]");
  CHECK(statuses_after(finish) == "[completed][completed][completed]");
  CHECK(statuses_after("DELETE FROM todos WHERE status = 'done'") == "[in_progress][pending]");
  CHECK(statuses_after("INSERT OR IGNORE INTO todos (id, title) VALUES ('a', 'A'), ('d', 'D')") ==
        "[in_progress][pending][completed][pending]");
}

TEST_CASE("todos that SQL may have changed stay, with no claim about their status") {
  const std::string finish = "UPDATE todos SET status = 'done' WHERE ";
  for (const char* condition : {"title LIKE 'A%'", "id = (SELECT min(id) FROM todos)", "id != 'b'",
                                "(id = 'a')", "id = 'a' AND id = 'b'", "status < 'p'"})
    CHECK(statuses_after(finish + condition) == "[status unknown][status unknown][completed]");
  CHECK(statuses_after(finish + "title = 'A';" + finish + "id = 'a'") ==
        "[completed][status unknown][completed]");
  CHECK(statuses_after("UPDATE todos SET status = lower('DONE') WHERE id = 'a'") ==
        "[status unknown][pending][completed]");
}

TEST_CASE("after SQL that cannot be followed, no stale todo is kept") {
  for (const char* sql : {"DELETE FROM todos", "UPDATE todos SET title = 'x' WHERE id LIKE 'a%'",
                          "INSERT INTO todos (id, title) SELECT id, name FROM files",
                          "INSERT INTO todos (id, title) VALUES ('a', 'never closed"})
    CHECK(changes_by(sql) == TodoLines{"forget"});
  CHECK(changes_by("DELETE FROM todos; INSERT INTO todos (id, title) VALUES ('a', 'New')") ==
        TodoLines{"forget", "a|New|pending"});
}

}  // namespace
}  // namespace reprise
