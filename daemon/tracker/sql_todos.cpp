#include "daemon/tracker/sql_todos.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>
#include <utility>

#include "base/text/lines.hpp"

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
    if (may_skip) return;  // Which rows it has changed is not known.
    const auto follow = [&] {
      if (inserts) return insert();
      return updates ? update() : where({.status = "deleted"});
    };
    if (follow() && rest_.empty()) {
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
      if (depth == 0 && (sign == "," || sign == ")" || sign == "where")) break;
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
    if (column == "status") todo.status = text == "done" ? "completed" : text;
    return text || (column != "id" && column != "title" && column != "status");
  }

  bool insert() {
    std::vector<std::string> columns;
    for (bool more = take("("); more; more = take(",")) columns.push_back(name());
    if (!take(")") || !take("values")) return false;
    for (bool more = true; more; more = take(",")) {
      Todo& todo = changes_.emplace_back(Todo{.status = "pending"});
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

  bool where(Todo change) {
    if (!take("where") || !take("id")) return false;
    const bool is_list = take("in") && take("(");
    for (bool more = is_list || take("="); more; more = take(",")) {
      change.id = value();
      if (!change.id) return false;
      changes_.push_back(change);
    }
    return !is_list || take(")");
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
