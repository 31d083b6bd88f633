#include "daemon/tracker/sql_todos.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <string>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"

namespace reprise {
namespace {

/// A string's value, or else a word in lower case or one sign.
struct Token {
  std::string text;
  bool is_string = false;
};

/// Takes the string that `sql` begins with. In it, a doubled quote stands for one.
std::string take_string(std::string_view& sql) {
  const char quote = sql.front();
  std::string text;
  while (sql.starts_with(quote)) {
    const std::size_t end = std::min(sql.size(), sql.find(quote, 1));
    text.append(sql.substr(1, end - 1));
    sql.remove_prefix(std::min(sql.size(), end + 1));
    if (sql.starts_with(quote)) text += quote;
  }
  return text;
}

/// Takes the next statement off `sql`.
std::vector<Token> take_statement(std::string_view& sql) {
  const auto in_word = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; };
  std::vector<Token> tokens;
  while (!(sql = trim(sql)).empty()) {
    if (sql.starts_with("--")) {
      take_line(sql);
    } else if (sql.starts_with('\'') || sql.starts_with('"')) {
      tokens.push_back({take_string(sql), true});
    } else {
      const std::string_view letters(sql.begin(), std::ranges::find_if_not(sql, in_word));
      const std::string_view word = letters.empty() ? sql.substr(0, 1) : letters;
      sql.remove_prefix(word.size());
      if (word == ";") break;
      tokens.push_back({ascii_lower(word)});
    }
  }
  return tokens;
}

/// Of a todo that a statement may or may not have changed.
constexpr std::string_view in_doubt = "status unknown";

/// All that the table allows, with `done` in the word that the other hosts have for it.
constexpr auto all_statuses =
    std::to_array<std::string_view>({"pending", "in_progress", "blocked", "completed"});

std::string status_named(const std::string& word) {
  return word == "done" ? "completed" : word;
}

/// The rows that some conditions choose together.
struct TodoChoice {
  std::vector<std::optional<std::string>> ids{std::nullopt};  ///< An unset one stands for all.
  std::vector<std::string_view> statuses{all_statuses.begin(), all_statuses.end()};
};

/// Reads one statement. Each function says false if what comes is not what it can follow.
class Statement {
 public:
  explicit Statement(std::span<const Token> tokens) : rest_(tokens) {}

  void apply(TodoEdit& edit) {
    const bool inserts = take("insert") || take("replace");
    const bool updates = !inserts && take("update");
    if (!inserts && !updates && !take("delete")) return;
    const bool may_skip = take("or") && !take("replace") && take("ignore");
    static_cast<void>(take("into") || take("from"));
    if (rest_.empty() || rest_.front().text != "todos") return;
    rest_ = rest_.subspan(1);
    const bool deletes_all = !inserts && !updates && rest_.empty();
    const auto follow = [&] {
      if (inserts) return insert(may_skip);
      return updates ? update() : where({.status = "deleted"});
    };
    if (!deletes_all && follow() && (rest_.empty() || take("returning"))) {
      edit.changes.insert(edit.changes.end(), changes_.begin(), changes_.end());
    } else {
      edit = {.forgets_all = true};
    }
  }

 private:
  bool take(std::string_view word) {
    if (rest_.empty() || rest_.front().is_string || rest_.front().text != word) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  /// Takes an expression, and returns its value if it is a single string or number.
  std::optional<std::string> value() {
    std::size_t size = 0;
    for (int depth = 0; size < rest_.size(); ++size) {
      const std::string_view sign = rest_[size].is_string ? std::string_view() : rest_[size].text;
      if (depth == 0 && is_one_of(sign, ", ) where and or returning")) break;
      depth += static_cast<int>(sign == "(") - static_cast<int>(sign == ")");
    }
    const std::span<const Token> taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    if (size != 1 || !(taken[0].is_string || parse_count(taken[0].text))) return std::nullopt;
    return taken[0].text;
  }

  std::string name() {
    if (rest_.empty()) return {};
    return std::exchange(rest_, rest_.subspan(1)).front().text;
  }

  bool assign(std::string_view column, Todo& todo) {
    const std::optional<std::string> text = value();
    if (column == "id") todo.id = text;
    if (column == "title") todo.content = text;
    if (column == "status") todo.status = text ? status_named(*text) : std::string(in_doubt);
    return text || (column != "id" && column != "title");
  }

  bool insert(bool may_skip) {
    std::vector<std::string> columns;
    for (bool more = take("("); more; more = take(",")) columns.push_back(name());
    if (!take(")") || !take("values")) return false;
    for (bool more = true; more; more = take(",")) {
      Todo& todo = changes_.emplace_back(Todo{.status = "pending"});
      if (may_skip) todo.if_status = "absent";  // No todo that is there has this status.
      if (!take("(")) return false;
      for (const std::string& column : columns) {
        if (!assign(column, todo) || !(take(",") || take(")"))) return false;
      }
    }
    return true;
  }

  bool update() {
    Todo change;
    for (bool more = take("set"); more; more = take(",")) {
      const std::string column = name();
      if (!take("=") || !assign(column, change)) return false;
    }
    if (change == Todo()) rest_ = {};
    return change == Todo() || (!change.id && where(change));
  }

  bool where(const Todo& change) {
    std::vector<TodoChoice> choices(1);
    bool is_followed = true;
    for (bool more = take("where"); more && is_followed;) {
      is_followed = condition(choices.back());
      const bool is_alternative = take("or");
      if (is_alternative) choices.emplace_back();
      more = is_alternative || take("and");
    }
    if (is_followed && (rest_.empty() || take("returning"))) {
      for (const TodoChoice& choice : choices) add(change, choice);
    } else if (change.content) {
      return false;
    } else {
      TodoChoice others;
      std::erase(others.statuses, change.status);
      add({.status = std::string(in_doubt)}, others);
    }
    rest_ = {};
    return true;
  }

  /// Narrows `choice` by one comparison of the id or the status with literals.
  bool condition(TodoChoice& choice) {
    const std::string column = name();
    const bool is_unequal = take("<");
    if (is_unequal && !take(">")) return false;
    const bool is_negated = is_unequal || take("!") || take("not");
    const bool is_list = take("in") && take("(");
    std::vector<std::optional<std::string>> values;
    for (bool more = is_list || is_unequal || take("="); more; more = is_list && take(",")) {
      const std::optional<std::string> text = value();
      if (!text) return false;
      values.emplace_back(column == "status" ? status_named(*text) : *text);
    }
    if (values.empty() || (is_list && !take(")"))) return false;
    if (column == "status") {
      std::erase_if(choice.statuses, [&](std::string_view status) {
        return (std::ranges::count(values, std::optional<std::string>(status)) > 0) == is_negated;
      });
      return true;
    }
    return column == "id" && !is_negated && !std::exchange(choice.ids, values).front();
  }

  void add(Todo change, TodoChoice choice) {
    const bool is_any_status = choice.statuses.size() == all_statuses.size();
    if (is_any_status) choice.statuses.push_back(in_doubt);
    for (const std::optional<std::string>& id : choice.ids) {
      change.id = id;
      if (id && is_any_status) {
        changes_.push_back(change);
        continue;
      }
      for (const std::string_view status : choice.statuses)
        changes_.emplace_back(change).if_status = status;
    }
  }

  std::span<const Token> rest_;
  std::vector<Todo> changes_;
};

}  // namespace

TodoEdit todo_edit_in(std::string_view sql) {
  TodoEdit edit;
  while (!sql.empty()) {
    const std::vector<Token> tokens = take_statement(sql);
    Statement(tokens).apply(edit);
  }
  return edit;
}

}  // namespace reprise
