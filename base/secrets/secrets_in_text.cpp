#include "base/secrets/secrets_in_text.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"

namespace reprise {
namespace {

/// Functions that take a credential among other strings.
constexpr std::string_view users_of_keys =
    "connect pdo mysqli mysqli_connect getconnection client createclient sign verify encode decode "
    "createhmac new hash hashsync compare digest encrypt decrypt bind simple_bind_s ftp "
    "httpbasicauth";
constexpr std::string_view login_functions = "login authenticate signin crypt hashpw";

/// How far a value is sought and judged after its sign, which keeps the work linear.
constexpr std::size_t farthest_look = 256;

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-' ||
         letter == '.';
}

std::string_view after(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.size(), text.find_first_not_of(letters)));
}

std::string_view up_to(std::string_view text, std::string_view letters) {
  return text.substr(0, text.find_first_of(letters));
}

bool opens_string(std::string_view text) {
  const std::string_view quote = after(text, "\\");
  return quote.starts_with('"') || quote.starts_with('\'');
}

/// The inside of the string that `text` opens. Its quotes may be escaped, as within another string.
std::string_view string_at(std::string_view text) {
  const std::string_view quote = text.substr(0, text.find_first_not_of('\\') + 1);
  text.remove_prefix(quote.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const bool is_doubled = rest.starts_with("''") && quote == "'" && at > 0;  // As in SQL.
    if (rest.starts_with(quote) && !is_doubled) return text.substr(0, at);
    if (is_doubled || rest.starts_with('\\')) ++at;
  }
  return text;
}

/// What is left of `text` after `part`, which is in it.
std::string_view beyond_part(std::string_view text, std::string_view part) {
  return text.substr(static_cast<std::size_t>(part.data() - text.data()) + part.size());
}

std::string_view line_ahead(std::string_view text) {
  text = text.substr(0, farthest_look);
  return text.substr(0, text.find('\n'));
}

bool starts_with_alnum(std::string_view text) {
  return !text.empty() && std::isalnum(static_cast<unsigned char>(text.front())) != 0;
}

/// The inside of the string or the span of code that `text` opens, if that ends on its line. An
/// apostrophe opens none, and nor does the quote that ends another string.
std::optional<std::string_view> closed_string_at(std::string_view text) {
  if (!opens_string(text) && !text.starts_with('`')) return std::nullopt;
  const std::string_view inside = string_at(text);
  const std::string_view end = after(beyond_part(text, inside), "\\");
  if (end.empty() || starts_with_alnum(end.substr(1)) || inside.find_first_of(" ),;") == 0 ||
      inside.find('\n') != std::string_view::npos)
    return std::nullopt;
  return inside;
}

/// Whether `text` starts with what parts two settings or arguments, and is not within a password.
bool starts_with_separator(std::string_view text) {
  if (std::string_view("&;,").find(text.front()) == std::string_view::npos) return false;
  const std::string_view next = text.substr(1, farthest_look);
  const std::string_view name(next.begin(), std::ranges::find_if_not(next, is_name_letter));
  return name.empty() || is_one_of(next.substr(name.size(), 1), "= :") || next.starts_with("User ");
}

/// The value without quotes that `text` starts with, less the marks that close what is around it.
std::string_view bare_value_at(std::string_view text) {
  constexpr std::string_view ends = " \t\r\n\"'`";
  std::size_t size = 0;
  while (size < text.size() && ends.find(text[size]) == std::string_view::npos &&
         !starts_with_separator(text.substr(size)) &&
         !is_one_of(text.substr(size, 2), R"(\r \n </)"))
    size += text.substr(size).starts_with("\\ ") ? 2U : 1U;
  text = text.substr(0, size);
  return text.substr(0, text.find_last_not_of(".?)]}\\") + 1);
}

/// The lines of a private key that has lost its end.
std::string_view key_lines_at(std::string_view text) {
  std::string_view rest = text;
  for (std::string_view ahead = rest; !ahead.empty(); rest = ahead) {
    if (has_sentence_word(take_line(ahead))) break;
  }
  return trim(text.substr(0, text.size() - rest.size()));
}

/// A value in prose, and how it is given to the name before it.
struct Given {
  std::string_view value;
  Binding binding = Binding::loose;
};

class TextReader {
 public:
  TextReader(std::string_view text, TextKind kind) : text_(text), rest_(text), kind_(kind) {}

  std::vector<std::string_view> run() && {
    while (!rest_.empty()) {
      if (rest_.starts_with("://")) {
        read_address();
      } else if (rest_.starts_with(" PRIVATE KEY-----")) {
        read_private_key();
      } else if (is_name_letter(rest_.front())) {
        read_word();
      } else {
        rest_.remove_prefix(1);
      }
    }
    return std::move(found_);
  }

 private:
  /// `secret` is in what is left, and reading goes on after it.
  void take(std::string_view secret) {
    if (secret.empty()) return;
    // A look ahead may have ended within a character.
    rest_ = beyond_part(text_, secret);
    while (!rest_.empty() && (static_cast<unsigned char>(rest_.front()) & 0xC0U) == 0x80U)
      rest_.remove_prefix(1);
    found_.emplace_back(secret.data(), rest_.data());
  }

  /// The end of the line before `part`.
  [[nodiscard]] std::string_view line_before(std::string_view part) const {
    const auto end = static_cast<std::size_t>(part.data() - text_.data());
    const std::size_t size = std::min(end, farthest_look);
    const std::string_view before = text_.substr(end - size, size);
    return before.substr(before.rfind('\n') + 1);
  }

  void read_private_key() {
    const std::string_view before = line_before(rest_);
    const bool is_end = before.substr(before.rfind('-') + 1).starts_with("END");
    rest_.remove_prefix(rest_.find('-') + 5);
    const std::string_view key = key_lines_at(rest_.substr(0, rest_.find("-----")));
    // Code that only names the first line goes on with a quote.
    const bool has_key = !opens_string(rest_) || any_in(key, [](std::string_view word) {
      return word.size() >= 48 && looks_made_up(word);
    });
    if (!is_end && has_key) take(key);
  }

  void read_address() {
    rest_.remove_prefix(3);
    const std::string_view address = up_to(rest_.substr(0, rest_.find("://")), " \n\"'");
    const bool is_prose = kind_ == TextKind::prose;
    const std::size_t at = address.rfind('@');
    if (at != std::string_view::npos && address.find_first_of(":@") < address.find('/')) {
      // A user alone is a token if it is long, and a port may come before an @ in the path.
      const std::string_view user = address.substr(0, at);
      const std::size_t colon = user.find(':');
      const std::string_view password = colon < user.size() ? user.substr(colon + 1) : "";
      const bool is_port =
          password.find('/') < password.size() && parse_count(up_to(password, "/"));
      const bool is_token = user.size() >= 12 && (!is_prose || stands_out_in_prose(user));
      const bool is_stand_in = is_reference(password) || (is_prose && only_describes(password));
      if (password.empty() ? is_token : !is_port && !is_stand_in) take(user);
      return;
    }
    for (const std::string_view hook : {"/services/T", "/webhooks/", "/webhook/"}) {
      const std::size_t start = address.find(hook);
      if (start < address.size() && address.size() - start > 30 &&
          (!is_prose || looks_made_up(address.substr(start))))
        return take(address.substr(address.find('/', start + 1) + 1));
    }
  }

  void read_word() {
    const auto size =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_name_letter) - rest_.begin());
    const std::string_view name = rest_.substr(0, size);
    const std::string_view undotted = name.substr(0, name.find_last_not_of('.') + 1);
    const bool is_called = kind_ == TextKind::prose && rest_.substr(size).starts_with('(');
    if (!is_called && is_shaped_like_a_token(undotted, kind_)) return take(undotted);
    rest_.remove_prefix(size);
    if (kind_ == TextKind::prose) return read_after_word_in_prose(name);
    read_after_word(name);
  }

  void read_after_word(std::string_view name) {
    const std::string lower = ascii_lower(name);
    follows_identified_ = follows_identified_ || lower == "identified";
    const std::string_view next = after(rest_, " ");
    if (lower == "by" && follows_identified_) {
      take(opens_string(next) ? string_at(next) : up_to(next, " ;"));
    } else if (lower == "pragma" &&
               ascii_lower(next.substr(0, 5)).find("key") != std::string::npos) {
      read_arguments(up_to(next, ";"));
    } else if (lower == "send" && opens_string(next) &&
               ascii_lower(text_).find("password") != std::string::npos) {
      take(string_at(next));  // As `expect` answers a prompt.
    } else if ((lower == "bearer" || name == "AUTH") && rest_.starts_with(' ')) {
      if (const std::string_view token = up_to(next, " \n\"',"); looks_made_up(token)) take(token);
    } else if (rest_.starts_with('(') &&
               (names_a_secret(name) ||
                is_one_of(lower.substr(lower.rfind('.') + 1), login_functions))) {
      read_arguments(rest_);
    } else if (rest_.starts_with('(') &&
               is_one_of(lower.substr(lower.rfind('.') + 1), users_of_keys)) {
      read_arguments(rest_, is_shaped_like_a_password);
    } else if (lower == "password" && ascii_lower(next.substr(0, 4)) == "for " &&
               next.find('=') < next.find(';')) {
      rest_ = next.substr(next.find('='));  // SET PASSWORD FOR user = 'x'
      read_value_of(name);
    } else if (names_a_secret(name)) {
      read_value_of(name);
    }
  }

  /// The strings up to the closing bracket.
  void read_arguments(std::string_view list, bool (*is_secret)(std::string_view) = nullptr) {
    while (!list.empty() && !list.starts_with(')')) {
      if (!opens_string(list)) {
        list.remove_prefix(1);
        continue;
      }
      const std::string_view string = string_at(list);
      if (is_secret != nullptr ? is_secret(string) : !is_reference(string)) take(string);
      list = after(
          list.substr(static_cast<std::size_t>(string.data() - list.data()) + string.size()), "\\");
      list.remove_prefix(std::min<std::size_t>(1, list.size()));
    }
  }

  void read_value_of(std::string_view name) {
    const std::string_view sign = after(after(rest_, "\\\"']"), " ");
    std::string_view beyond = after(after(sign, "=:>"), " ");
    // A string's prefix, as in Python or SQL.
    if (beyond.size() > 1 && is_one_of(beyond.substr(0, 1), "b r f u N E") &&
        opens_string(beyond.substr(1)))
      beyond.remove_prefix(1);
    std::string_view value;
    // The end of a quoted prompt.
    if (rest_.starts_with(":\"") &&
        text_.substr(0, text_.size() - rest_.size() - name.size()).ends_with('"'))
      return;
    if (rest_.starts_with(" is ")) {
      value = said_value(rest_.substr(4));
    } else if (rest_.starts_with(' ') && opens_string(after(rest_, " "))) {
      value = string_at(after(rest_, " "));  // PASSWORD 'x'
    } else if (sign.starts_with("==") || sign.starts_with("::") || sign.starts_with("://") ||
               !(sign.starts_with('=') || sign.starts_with(':'))) {
      return;
    } else if (opens_string(beyond)) {
      value = string_at(beyond);
    } else if (beyond.starts_with('(') || beyond.starts_with('[')) {
      return read_arguments(up_to(beyond, "]"));
    } else if (sign.starts_with('=')) {
      if (beyond.data() != after(sign, "=").data() && sign.data() == rest_.data())
        return;  // "key= next"
      value = up_to(beyond, " \n&;,)\"'");
    } else {
      value = after_colon(name, beyond);
    }
    if (is_secret_value(name, value)) take(value);
  }

  /// After "the password is", unless that goes on like a sentence.
  static std::string_view said_value(std::string_view rest) {
    constexpr std::size_t shortest = 6;
    std::string_view word = up_to(after(rest, " \"'`"), " \n\"'`,;");
    if (word.ends_with('.') || word.ends_with('?')) word.remove_suffix(1);
    const bool has_digit = word.find_first_of("0123456789") != std::string_view::npos;
    return word.size() >= shortest && has_digit ? word : "";
  }

  /// A colon also ends a heading, and parts a task's name.
  [[nodiscard]] std::string_view after_colon(std::string_view name, std::string_view beyond) const {
    const std::string lower = ascii_lower(name);
    const bool is_header = lower.ends_with("authorization") || lower.ends_with("cookie");
    if (is_header) {
      const std::string_view line = up_to(beyond, "\n\"'");
      return is_reference(line.substr(line.rfind(' ') + 1)) ? "" : line;
    }
    const std::string_view word = up_to(beyond, " \n,;})\"'");
    const bool is_password = lower.find("pass") != std::string::npos;
    const bool is_all_of_text = name.data() == text_.data() && trim(beyond) == word;
    if (lower == "pass" && name.data() == text_.data()) return beyond;  // As OpenSSL takes it.
    return is_password || looks_made_up(word) || (is_all_of_text && rest_.starts_with(": ")) ? word
                                                                                             : "";
  }

  void read_after_word_in_prose(std::string_view name) {
    const std::string lower = ascii_lower(name);
    const std::string_view next = after(rest_, " ");
    if (rest_.starts_with('(')) return read_call_in_prose(name, lower);
    if (lower == "by") return read_identified_by(name, next);
    if (lower == "send") {  // As `expect` answers a prompt.
      const std::string_view answer = closed_string_at(next).value_or("");
      if (answer.ends_with("\\r") &&
          ascii_lower(line_before(name)).find("assword") != std::string::npos)
        return take(answer);
      if (answer.ends_with("\\r") && stands_out_in_prose(answer)) take(answer);
    } else if ((lower == "bearer" || name == "AUTH") && rest_.starts_with(' ') &&
               stands_out_in_prose(bare_value_at(line_ahead(next)))) {
      take(bare_value_at(next));
    } else if (names_a_secret(name)) {
      read_value_in_prose(name, lower);
    }
  }

  /// SQL's `IDENTIFIED BY 'x'`, unlike "a row is identified by 'id'".
  void read_identified_by(std::string_view by, std::string_view next) {
    const std::string before = ascii_lower(line_before(by));
    if (before.find("identified ") == std::string::npos) return;
    const bool is_sql = by == "BY" || before.find("create user ") != std::string::npos ||
                        before.find("alter user ") != std::string::npos;
    const auto string = closed_string_at(next);
    const std::string_view value = string.value_or(bare_value_at(line_ahead(next)));
    if (is_sql ? !only_describes(value) && !is_reference(value)
               : string && stands_out_in_prose(value))
      take(value);
  }

  void read_call_in_prose(std::string_view name, std::string_view lower) {
    const std::string_view function = lower.substr(lower.rfind('.') + 1);
    if (is_one_of(function, "crypt hashpw")) {
      read_list_in_prose("password", rest_, false);
    } else if (is_one_of(function, login_functions) || function.ends_with("basicauth")) {
      read_list_in_prose("token", rest_, true);
    } else if (is_one_of(function, users_of_keys)) {
      read_list_in_prose("token", rest_, false);
    } else if (names_a_secret(name)) {
      read_list_in_prose(name, rest_, false);
    }
  }

  /// The strings in the brackets that `list` opens. In a login, a password follows the user.
  void read_list_in_prose(std::string_view name, std::string_view list, bool is_login) {
    const bool sets = ascii_lower(name.substr(name.rfind('.') + 1)).starts_with("set");
    const std::size_t end = list.size() - line_ahead(list).size();
    char last = ' ';
    for (int commas = 0; list.size() > end && list.front() != ')' && list.front() != ']';) {
      const auto string = starts_with_alnum({&last, 1}) && !is_one_of({&last, 1}, "b r u")
                              ? std::nullopt
                              : closed_string_at(list);
      if (string) {
        const bool is_password = is_login && commas == 1 && last == ',';
        const bool is_user = is_login && commas == 0 && beyond_part(list, *string).find(',') == 1;
        if (!is_user && is_secret_in_prose(is_password ? "password" : name, *string,
                                           is_password || sets ? Binding::literal : Binding::loose))
          take(*string);
        list = after(beyond_part(list, *string), "\\");
      }
      if (list.front() == ',') ++commas;
      if (list.front() != ' ') last = list.front();
      list.remove_prefix(1);
    }
  }

  void read_value_in_prose(std::string_view name, std::string_view lower) {
    const std::string_view before = line_before(name);
    if (name == "PASS" && rest_.starts_with(": ") &&
        (before.ends_with("--- ") || ascii_lower(rest_.substr(2, 4)) == "test"))
      return;  // A test's result.
    const std::string_view sign = after(after(rest_, "\\\"']*`"), " \t");
    const bool has_sign = sign.starts_with('=') || sign.starts_with(':');
    if (sign.starts_with("==") || sign.starts_with("::") || sign.starts_with("://")) return;
    std::string_view beyond = after(after(sign, "=:>"), " \t");
    if (beyond.starts_with("** ")) beyond.remove_prefix(3);  // Markdown's bold.
    if (has_sign && (beyond.starts_with('(') || beyond.starts_with('[')))
      return read_list_in_prose(name, beyond, lower == "auth" && beyond.starts_with('('));
    if (sign.starts_with(':') && read_header(lower, beyond)) return;

    const Given given = has_sign ? given_by_sign(name, sign, beyond) : given_by_words(name);
    // "API key" is one name.
    const std::string_view last = trim(before).substr(trim(before).rfind(' ') + 1);
    std::string whole_name(name);
    if (has_sign && before.ends_with(' ') && qualifies_a_secret(last))
      whole_name = std::string(last).append(" ").append(name);
    if (ascii_lower(before).ends_with("pragma ")) whole_name = "password";  // SQLCipher's key.
    if (lower == "pass" && rest_.starts_with(':') && before.find(" -pass") != std::string::npos)
      return take(up_to(rest_.substr(1), opens_string(before.substr(before.size() - 1))
                                             ? "\"'\n"
                                             : " \n"));  // As OpenSSL takes it.
    if (!is_secret_in_prose(whole_name, given.value, given.binding)) return;
    // A long value was judged by its start.
    const std::string_view whole = bare_value_at(beyond_part(text_, given.value.substr(0, 0)));
    take(given.value.size() > farthest_look / 2 && whole.size() > given.value.size() ? whole
                                                                                     : given.value);
  }

  /// Takes the value of an Authorization or a Cookie header, unless that reads as a sentence.
  bool read_header(std::string_view lower, std::string_view beyond) {
    const bool is_cookie = lower.ends_with("cookie");
    if (!is_cookie && !lower.ends_with("authorization")) return false;
    beyond = after(beyond, "\\\"'");
    const std::string_view line = up_to(line_ahead(beyond), "\"'`\r");
    const std::string_view first = up_to(line, " ");
    if (is_cookie || is_one_of(first, "Digest OAuth AWS4-HMAC-SHA256")) {
      const bool has_secret = any_in(line, [](std::string_view pair) {
        return pair.find('=') < pair.size() &&
               stands_out_in_prose(up_to(pair.substr(pair.find('=') + 1), ";,"));
      });
      if (!has_secret || (is_cookie && first.find('=') == std::string_view::npos)) return false;
      take(pairs_at(beyond));
      return true;
    }
    if (!is_one_of(ascii_lower(first), "basic bearer token bot apikey key negotiate ntlm ssws"))
      return false;
    const std::string_view rest = after(line.substr(first.size()), " ");
    const std::string_view value = bare_value_at(rest);
    const bool is_encoded = value.size() >= 8 && value.substr(1) != ascii_lower(value.substr(1));
    const Binding binding = value == trim(rest) || is_encoded ? Binding::literal : Binding::loose;
    if (names_a_secret(value) && !looks_made_up(value)) return true;  // "Bearer token"
    if (is_secret_in_prose("password", value, binding)) {
      const std::string_view whole = bare_value_at(beyond_part(text_, value.substr(0, 0)));
      take(beyond.substr(0, beyond.size() - beyond_part(beyond, whole).size()));
    }
    return true;
  }

  /// The first word of `text`, and what a semicolon, a comma or an equals sign joins to it.
  static std::string_view pairs_at(std::string_view text) {
    constexpr std::string_view ends = " \r\n\"'`";
    std::string_view word = up_to(text, ends);
    for (std::string_view rest = beyond_part(text, word); rest.starts_with(' ');
         rest = beyond_part(text, word)) {
      const std::string_view next = up_to(rest.substr(1), ends);
      if (!word.ends_with(';') && next.find('=') == std::string_view::npos) break;
      word = next;
    }
    return text.substr(0, text.size() - beyond_part(text, word).size());
  }

  /// What stands `beyond` the equals sign or the colon that `sign` starts with.
  [[nodiscard]] Given given_by_sign(std::string_view name, std::string_view sign,
                                    std::string_view beyond) const {
    const std::string_view before = line_before(name);
    const bool is_tight = sign.data() == rest_.data() && sign.starts_with('=');
    if (is_tight && sign.starts_with("= ")) return {};
    const bool is_shell = is_tight && (name.starts_with('-') || before.ends_with('?') ||
                                       before.ends_with('&') || is_in_capitals(name));
    if (beyond.size() > 1 && is_one_of(beyond.substr(0, 1), "b r f u N E") &&
        opens_string(beyond.substr(1)))
      beyond.remove_prefix(1);
    if (is_shell && line_ahead(beyond).find(R"('\'')") < line_ahead(beyond).find(' '))
      return {up_to(line_ahead(beyond), " "), Binding::shell};
    if (const auto string = closed_string_at(beyond))
      return {*string, is_shell ? Binding::shell : Binding::literal};
    const std::string_view line = line_ahead(beyond);
    if (opens_string(line)) return {bare_value_at(after(line, "\\\"'"))};
    return is_shell ? Given{bare_value_at(line), Binding::shell} : given_bare(name, sign, line);
  }

  /// The same where `line` goes on with a value without quotes, in a setting, code or a sentence.
  [[nodiscard]] Given given_bare(std::string_view name, std::string_view sign,
                                 std::string_view line) const {
    const std::string_view value = bare_value_at(line);
    const bool is_tight = sign.data() == rest_.data() && sign.starts_with('=');
    const bool starts_line = line_before(name).find_first_not_of(" \t-*") == std::string_view::npos;
    if (starts_line && is_one_of(ascii_lower(name), "passphrase mnemonic") &&
        line.find_first_of("([=,_.") == std::string_view::npos)
      return {trim(line), Binding::literal};

    // A plain word is a setting's value, unless it may be a variable in code.
    const std::string_view rest = trim(line.substr(value.size()));
    const bool is_assignment = !is_tight && sign.starts_with('=');
    const bool may_be_variable =
        value.find_first_of("([<.&*>_") != std::string_view::npos ||
        (names_a_secret(value) && (is_assignment || value != ascii_lower(value))) ||
        (is_assignment && (!starts_line || name.starts_with("self.") || name.starts_with("this.")));
    const bool ends_setting = is_tight ? !rest.starts_with(',') && !rest.starts_with(')')
                                       : rest.empty() || rest.starts_with('#');
    return {value, ends_setting && !may_be_variable ? Binding::literal : Binding::loose};
  }

  /// As in `PASSWORD 'x'`, "the password is x" or "the token for staging is x".
  [[nodiscard]] Given given_by_words(std::string_view name) const {
    if (!rest_.starts_with(' ')) return {};
    std::string_view next = after(rest_, " ");
    const std::string_view line = line_ahead(next);
    const bool is_password = ascii_lower(name).ends_with("password");
    if (line.starts_with("for ") || line.starts_with("FOR ")) {
      const std::size_t end = std::min({line.find(" is "), line.find(": "), line.find("= ")});
      if (end == std::string_view::npos || line.find(". ") < end) return {};
      next = after(next.substr(line.find(' ', end + 1)), " ");
    } else if (is_one_of(up_to(line, " :"), "is was to")) {
      next = after(next.substr(up_to(line, " :").size()), ": ");
    } else if (!is_password && !opens_string(next) && !next.starts_with('`')) {
      // A word is seldom a value just by standing next to "token".
      const std::string_view word = bare_value_at(line);
      return {is_secret_in_prose("key", word, Binding::loose) ? word : ""};
    }
    if (const auto string = closed_string_at(next))
      return {*string, is_password && opens_string(next) ? Binding::literal : Binding::loose};
    const std::string_view word = bare_value_at(line_ahead(next));
    return {stands_out_in_prose(word) || parse_count(word) ? word : ""};
  }

  static bool is_in_capitals(std::string_view name) {
    return name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
  }

  std::string_view text_;
  std::string_view rest_;
  TextKind kind_;
  std::vector<std::string_view> found_;
  bool follows_identified_ = false;
};

}  // namespace

std::vector<std::string_view> secrets_in_text(std::string_view text, TextKind kind) {
  return TextReader(text, kind).run();
}

}  // namespace reprise
