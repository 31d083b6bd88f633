#include "proto/text/mask.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "proto/text/lines.hpp"
#include "proto/text/tokens.hpp"

namespace reprise {
namespace {

constexpr std::string_view stars = "***";
constexpr std::string_view ellipsis = " ...";
constexpr std::int64_t heaviest_command = 200;
/// Far more than is kept, so that the cut cannot make a credential unrecognisable.
constexpr std::int64_t heaviest_examined = 4000;

constexpr auto secret_names =
    std::to_array<std::string_view>({"passw", "passphrase", "secret", "token", "credential",
                                     "authorization", "cookie", "apikey", "signature"});
constexpr auto secret_endings =
    std::to_array<std::string_view>({"key", "pwd", "pass", "auth", "_pat", "sig"});
constexpr auto token_starts = std::to_array<std::string_view>(
    {"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "sk-", "sk_", "rk_", "xox", "AKIA",
     "ASIA", "AIza", "eyJ", "npm_", "hf_", "pypi-"});
/// Programs whose `-p` or `-a` is a password.
constexpr auto password_takers =
    std::to_array<std::string_view>({"mysql", "mariadb", "sshpass", "login", "redis-cli", "mongo"});

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

bool names_a_secret(std::string_view word) {
  const std::string name = ascii_lower(word);
  return std::ranges::any_of(
             secret_names,
             [&](std::string_view part) { return name.find(part) != std::string::npos; }) ||
         std::ranges::any_of(secret_endings,
                             [&](std::string_view end) { return name.ends_with(end); });
}

bool is_shaped_like_a_token(std::string_view word) {
  const auto has = [&](char first, char last) {
    return std::ranges::any_of(word,
                               [&](char letter) { return letter >= first && letter <= last; });
  };
  if (word.size() >= 24 && has('a', 'z') && has('A', 'Z') && has('0', '9')) return true;
  return word.size() >= 16 && std::ranges::any_of(token_starts, [&](std::string_view start) {
           return word.starts_with(start);
         });
}

class Masker {
 public:
  explicit Masker(std::string_view line) : rest_(line) {}

  std::string run() && {
    while (!rest_.empty()) {
      if (rest_.starts_with("://")) {
        url_user();
      } else if (is_word_letter(rest_.front())) {
        word();
      } else {
        if (rest_.front() == '"' || rest_.front() == '\'') toggle_quote(rest_.front());
        copy(1);
      }
    }
    return std::move(masked_);
  }

 private:
  void copy(std::size_t size) {
    masked_ += rest_.substr(0, size);
    rest_.remove_prefix(std::min(size, rest_.size()));
  }

  void hide(std::size_t size) {
    if (size > 0) masked_ += stars;
    rest_.remove_prefix(std::min(size, rest_.size()));
  }

  void toggle_quote(char quote) {
    if (quote_ == '\0' || quote_ == quote) quote_ = quote_ == quote ? '\0' : quote;
  }

  void url_user() {
    copy(3);
    const std::size_t at = rest_.substr(0, rest_.find_first_of(" \"'")).rfind('@');
    if (at != std::string_view::npos && rest_.find_first_of(":@") < rest_.find('/')) hide(at);
  }

  void word() {
    const auto size =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word_letter) - rest_.begin());
    const std::string_view name = rest_.substr(0, size);
    const std::string lowered = ascii_lower(name);
    takes_password_ =
        takes_password_ || std::ranges::any_of(password_takers, [&](std::string_view each) {
          return name.starts_with(each);
        });
    if (takes_password_ && (name.starts_with("-p") || name == "-a")) {
      copy(2);
      return value(rest_.find_first_not_of(' '));
    }
    if (is_shaped_like_a_token(name)) return hide(size);
    copy(size);

    const std::size_t sign = rest_.find_first_not_of("\\\"'");
    const bool assigned = sign < rest_.size() && (rest_[sign] == '=' || rest_[sign] == ':');
    if (assigned && names_a_secret(name)) {
      // A header's value has several words: "Authorization: Basic ...".
      const bool header = sign == 0 && rest_[sign] == ':' && quote_ != '\0';
      return value(rest_.find_first_not_of(' ', sign + 1), header);
    }
    const std::string_view next = rest_.substr(0, rest_.find(' ', 1));
    const bool user_and_password =
        (name == "-u" || name == "--user") && next.find(':') != std::string_view::npos;
    // "aws configure set aws_secret_access_key ...", but not "grep token src".
    const bool is_setting =
        name.find_first_of("-_") != std::string_view::npos && names_a_secret(name);
    if (user_and_password || (rest_.starts_with(' ') && !next.starts_with(" -") &&
                              (is_setting || lowered == "bearer"))) {
      value(rest_.find_first_not_of(" ="));
    }
  }

  /// Hides the value that begins `gap` bytes on.
  void value(std::size_t gap, bool to_closing_quote = false) {
    copy(gap);
    if (rest_.starts_with('\\')) copy(1);
    if (rest_.empty() || (rest_.front() == quote_ && !masked_.ends_with('\\'))) return;
    if (const char first = rest_.front(); first == '"' || first == '\'') {
      copy(1);
      hide(rest_.find(first));
      return copy(1);
    }
    if (to_closing_quote) return hide(rest_.find(quote_));
    hide(rest_.find_first_of(quote_ != '\0' ? std::string{' ', '&', quote_} : " ;&|"));
  }

  std::string_view rest_;
  std::string masked_;
  char quote_ = '\0';
  bool takes_password_ = false;
};

}  // namespace

std::string mask_command(std::string_view command) {
  command = trim(command);
  // Later lines may be a here-document, with a whole file in it.
  std::string_view line = take_line(command);
  // The mark of an earlier cut is no part of a value.
  const bool was_cut = line.ends_with(ellipsis);
  if (was_cut) line.remove_suffix(ellipsis.size());
  std::string masked = Masker(one_line(prefix_within(line, heaviest_examined))).run();
  if (!was_cut && command.empty() && weight_of(masked) <= heaviest_command) return masked;
  const std::string_view kept =
      trim(prefix_within(masked, heaviest_command - std::ssize(ellipsis)));
  return std::string(kept).append(kept.empty() ? trim(ellipsis) : ellipsis);
}

}  // namespace reprise
