#include "proto/text/secrets_in_text.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

#include "proto/text/lines.hpp"
#include "proto/text/lists.hpp"
#include "proto/text/secret_signs.hpp"

namespace reprise {
namespace {

/// Functions that take a credential among other strings.
constexpr std::string_view users_of_keys =
    "connect pdo mysqli mysqli_connect getconnection client createclient sign verify encode decode "
    "createhmac new hash hashsync compare digest encrypt decrypt bind simple_bind_s ftp "
    "httpbasicauth";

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

class TextReader {
 public:
  explicit TextReader(std::string_view text) : text_(text), rest_(text) {}

  std::vector<std::string_view> run() && {
    while (!rest_.empty()) {
      if (rest_.starts_with("://")) {
        read_address();
      } else if (rest_.starts_with(" PRIVATE KEY-----")) {
        rest_.remove_prefix(rest_.find('-') + 5);
        take(trim(rest_.substr(0, rest_.find("-----END"))));
        rest_.remove_prefix(std::min(rest_.size(), rest_.find("KEY-----")));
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
    found_.push_back(secret);
    rest_ = text_.substr(static_cast<std::size_t>(secret.data() - text_.data()) + secret.size());
  }

  void read_address() {
    rest_.remove_prefix(3);
    const std::string_view address = up_to(rest_, " \n\"'");
    const std::size_t at = address.rfind('@');
    if (at != std::string_view::npos && address.find_first_of(":@") < address.find('/')) {
      // A user alone is a token if it is long, and a port may come before an @ in the path.
      const std::string_view user = address.substr(0, at);
      const std::size_t colon = user.find(':');
      const std::string_view password = colon < user.size() ? user.substr(colon + 1) : "";
      const bool is_port =
          password.find('/') < password.size() && parse_count(up_to(password, "/"));
      if (password.empty() ? user.size() >= 12 : !is_port && !is_reference(password)) take(user);
      return;
    }
    for (const std::string_view hook : {"/services/T", "/webhooks/", "/webhook/"}) {
      const std::size_t start = address.find(hook);
      if (start < address.size() && address.size() - start > 30)
        return take(address.substr(address.find('/', start + 1) + 1));
    }
  }

  void read_word() {
    const auto size =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_name_letter) - rest_.begin());
    const std::string_view name = rest_.substr(0, size);
    if (is_shaped_like_a_token(name)) return take(name);
    rest_.remove_prefix(size);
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
               (names_a_secret(name) || is_one_of(lower.substr(lower.rfind('.') + 1),
                                                  "login authenticate signin crypt hashpw"))) {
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

  std::string_view text_;
  std::string_view rest_;
  std::vector<std::string_view> found_;
  bool follows_identified_ = false;
};

}  // namespace

std::vector<std::string_view> secrets_in_text(std::string_view text) {
  return TextReader(text).run();
}

}  // namespace reprise
