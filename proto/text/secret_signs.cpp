#include "proto/text/secret_signs.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "proto/text/lines.hpp"
#include "proto/text/lists.hpp"

namespace reprise {
namespace {

constexpr std::string_view telling_parts =
    "pw pwd pat psk sig pin otp creds credential credentials authorization cookie signature "
    "bearer jwt mnemonic hmac totp";
constexpr std::string_view telling_endings =
    "password passwd passphrase passcode pass secret token key auth pwd";
constexpr std::string_view chance_endings =
    "bypass compass monkey hotkey turkey hockey oauth askpass signingkey";
constexpr std::string_view vague_names = "key auth sig pin pat signature pwd credentials";
constexpr std::string_view harmless_first_parts =
    "existing max min num no use enable disable skip with ask show require check print list get "
    "public pub "
    "primary foreign sort cache idempotency partition gen generate import export recv delete";
constexpr std::string_view harmless_last_parts =
    "file files path dir name names id ids url uri host type mode provider helper stdin fd ttl "
    "seconds days length len size bits count limit timeout user username env enabled format method "
    "version authentication database prompt header command cmd arn field prefix endpoint expiry "
    "region policy store location sock usage algorithm server domain jar source service checking "
    "test tests";
constexpr std::string_view token_starts =
    "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- glrt- gldt- glsa_ sk- sk_live_ sk_test_ rk_live_ "
    "whsec_ xoxb- xoxp- xoxa- xoxs- xapp- AKIA ASIA AIza GOCSPX- ya29. eyJ npm_ hf_ pypi- hvs. "
    "dop_v1_ shpat_ SG. tskey- dckr_pat_ lin_api_ sbp_ nfp_ gsk_ r8_ dapi PMAK- ATATT sntrys_ "
    "pul- AGE-SECRET-KEY- SWMTKN- squ_ sqp_ dp.st.";
constexpr std::string_view file_endings =
    ".pem .key .crt .pub .p12 .jks .json .txt .yml .yaml .toml .gpg .asc .env .md .sh .py .js .ts";

bool is_lower(char letter) {
  return letter >= 'a' && letter <= 'z';
}
bool is_upper(char letter) {
  return letter >= 'A' && letter <= 'Z';
}
bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// Its runs of letters in lower case, also cut where a capital follows a small letter.
std::vector<std::string> parts_of(std::string_view name) {
  std::vector<std::string> parts;
  char last = ' ';
  for (const char letter : name) {
    if (is_lower(letter) || is_upper(letter)) {
      if (!is_lower(last) ? !is_upper(last) : is_upper(letter)) parts.emplace_back();
      parts.back() += ascii_lower({&letter, 1});
    }
    last = letter;
  }
  return parts;
}

bool is_telling(const std::string& part) {
  return is_one_of(part, telling_parts) ||
         (any_in(telling_endings, [&](std::string_view end) { return part.ends_with(end); }) &&
          !is_one_of(part, chance_endings));
}

}  // namespace

bool names_a_secret(std::string_view name) {
  const std::vector<std::string> parts = parts_of(name);
  const std::vector<std::string> last_name = parts_of(name.substr(name.rfind('.') + 1));
  if (!last_name.empty() && is_one_of(last_name.front(), harmless_first_parts)) return false;
  return std::ranges::any_of(parts, is_telling) &&
         !is_one_of(parts.front(), harmless_first_parts) &&
         !is_one_of(parts.back(), harmless_last_parts);
}

bool is_secret_value(std::string_view name, std::string_view value) {
  if (value.empty() || !names_a_secret(name) || is_reference(value) || is_path(value) ||
      is_one_of(ascii_lower(value),
                "true false yes no on off none null nil 0 1 - .* string text")) {
    return false;
  }
  const std::vector<std::string> parts = parts_of(name);
  return parts.size() > 1 || !is_one_of(parts.front(), vague_names) ||
         (value.size() >= 6 && looks_made_up(value) && !value.starts_with('{'));
}

bool is_shaped_like_a_token(std::string_view word) {
  const auto count = [&](auto test) {
    return static_cast<std::size_t>(std::ranges::count_if(word, test));
  };
  // A long name in camel case has fewer capitals and digits.
  if (word.size() >= 24 && word.find('.') == std::string_view::npos && count(is_digit) >= 2 &&
      count(is_lower) > 0 && count(is_upper) >= 3 &&
      4 * (count(is_upper) + count(is_digit)) >= word.size() &&
      count([](char letter) { return letter == '-' || letter == '_'; }) <= word.size() / 12) {
    return true;
  }
  return word.size() >= 16 && any_in(token_starts, [&](std::string_view start) {
           const std::string_view rest = word.substr(std::min(word.size(), start.size()));
           return word.starts_with(start) &&
                  (std::ranges::any_of(rest, is_digit) || std::ranges::any_of(rest, is_upper) ||
                   rest.find_first_of("-_.") == std::string_view::npos);
         });
}

bool is_reference(std::string_view value) {
  if (value == "$" || any_in("$( ` process.env os.environ os.getenv ENV[ env: env( {{ <",
                             [&](std::string_view start) { return value.starts_with(start); })) {
    return true;
  }
  if (value.starts_with("${"))
    return value.ends_with('}') && value.find(":-") == std::string_view::npos;
  if (!value.starts_with('$')) return false;
  const auto has_only = [&](auto test) {
    return std::ranges::all_of(value.substr(1), [&](char it) { return test(it) || it == '_'; });
  };
  return has_only(is_lower) || has_only([](char it) { return is_upper(it) || is_digit(it); });
}

bool is_path(std::string_view value) {
  return any_in("./ ../ ~/ $HOME/ file: @. id=",
                [&](std::string_view start) { return value.starts_with(start); }) ||
         any_in(file_endings, [&](std::string_view end) { return value.ends_with(end); }) ||
         (value.starts_with('/') &&
          !(std::ranges::any_of(value, is_upper) && std::ranges::any_of(value, is_digit)));
}

bool is_shaped_like_a_password(std::string_view word) {
  return word.size() >= 8 && looks_made_up(word) && std::ranges::count_if(word, is_lower) >= 3 &&
         word.find_first_of(" /.:=,$") == std::string_view::npos && !word.starts_with('-');
}

bool looks_made_up(std::string_view value) {
  return std::ranges::any_of(value, is_digit) ||
         value.find_first_of("!#%&*+?^") != std::string_view::npos;
}

}  // namespace reprise
