#include "daemon/tracker/sql_todos.hpp"

#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/core.h>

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

TEST_CASE("after SQL that cannot be followed, no stale todo is kept") {
  for (const char* sql : {"DELETE FROM todos", "UPDATE todos SET status = 'done'",
                          "UPDATE todos SET status = 'done' WHERE id = 'a' OR id = 'b'",
                          "INSERT INTO todos (id, title) SELECT id, name FROM files",
                          "INSERT INTO todos (id, title) VALUES ('a', 'never closed"})
    CHECK(changes_by(sql) == TodoLines{"forget"});
  CHECK(changes_by("DELETE FROM todos; INSERT INTO todos (id, title) VALUES ('a', 'New')") ==
        TodoLines{"forget", "a|New|pending"});
}

}  // namespace
}  // namespace reprise
