// For a host whose model keeps its todos in a table, which it changes with SQL.
#pragma once

#include <string_view>
#include <vector>

#include "proto/activity.hpp"

namespace reprise {

struct TodoEdit {
  /// The earlier todos are deleted, or changed in a way that cannot be followed.
  bool forgets_all = false;
  std::vector<Todo> changes;  ///< After that, by their ids.
};
BOOST_DESCRIBE_STRUCT(TodoEdit, (), (forgets_all, changes))

/// What the statements in `sql` do to the table `todos`. It follows INSERT with literal values, and
/// UPDATE and DELETE that choose their rows by id or by status. After any other choice, the status
/// of each todo that may have been chosen is given as unknown.
TodoEdit todo_edit_in(std::string_view sql);

}  // namespace reprise
