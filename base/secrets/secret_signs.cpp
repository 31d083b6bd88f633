#include "base/secrets/secret_signs.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"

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

constexpr std::string_view password_endings = "password passwd passphrase passcode";
constexpr std::string_view qualifiers =
    "api access secret private auth license signing encryption master app client refresh bearer "
    "admin root db database smtp mail ftp ssh redis mysql bot deploy webhook jwt";
/// They tell one credential from another, as in `API_KEY_PROD`.
constexpr std::string_view variant_parts =
    "prod production dev staging live local old new base value hex b v confirmation";
constexpr std::string_view sentence_words =
    "the an this that these those my your our its it it's i we you they is are was were be been "
    "has have does don't dont doesn't not never always must should shall will would can cannot "
    "can't may and or but so if when because to of in on at for from with without by as than "
    "please only also instead";
constexpr std::string_view describing_words =
    "a true false yes no off none null nil undefined empty blank unset missing required optional "
    "invalid incorrect wrong expired denied failed ok hidden redacted masked unknown unchanged "
    "changed enabled disabled todo tbd n/a flag option argument parameter field here str string "
    "text bytes int integer number bool boolean any object varchar char secretstr await new "
    "include omit same-origin write read inherit";
/// With digits after them, these name a standard, a type or a product.
constexpr std::string_view numbered_names =
    "sha md utf base oauth rs hs es ps ed aes rsa ecdsa x int uint float bytes python node java "
    "latin cp http ipv tls gpio argon pbkdf pkcs iso rfc ts win windows v line step phase round";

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

bool is_letter(char letter) {
  return is_lower(letter) || is_upper(letter);
}

std::string_view leading_letters(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_letter)};
}

/// How much a name says that its value is a credential.
enum class Evidence : std::uint8_t {
  nothing,
  little,  ///< `key`, `tokenCount`
  some,    ///< `token`, `pass`, `STRIPE_KEY`
  much,    ///< `password`, `apiKey`
};

Evidence evidence_in(std::string_view name) {
  if (!names_a_secret(name)) return Evidence::nothing;
  std::vector<std::string> parts = parts_of(name);
  while (parts.size() > 1 && is_one_of(parts.back(), variant_parts)) parts.pop_back();
  const std::string& last = parts.back();
  if (is_one_of(last, "error exception warning") || parts.front() == "test")
    return is_telling(last) ? Evidence::some : Evidence::nothing;
  if (!is_telling(last)) return Evidence::little;
  const bool is_qualified =
      parts.size() > 1 ? is_one_of(parts[parts.size() - 2], qualifiers) || last == "secret" ||
                             last == "pwd" || last == "pw"
                       : any_in(qualifiers, [&](std::string_view start) {
                           return last.starts_with(start) && is_telling(last.substr(start.size()));
                         });
  if (is_qualified || is_one_of(last, "pw psk mnemonic requirepass") ||
      any_in(password_endings, [&](std::string_view end) { return last.ends_with(end); }))
    return Evidence::much;
  const bool is_variable = parts.size() > 1 && std::ranges::none_of(name, is_lower);
  return is_one_of(last, "key sig signature") && !is_variable ? Evidence::little : Evidence::some;
}

/// Whether over half of `word` is in runs of small letters, as in a name in camel case.
bool is_mostly_words(std::string_view word) {
  constexpr std::size_t shortest = 3;
  constexpr std::size_t long_word = 10;  // It counts double, since chance seldom makes one.
  std::size_t in_words = 0;
  std::size_t run = 0;
  for (const char letter : word) {
    run = is_lower(letter) ? run + 1 : 0;
    if (run >= shortest) in_words += run == shortest ? shortest : 1;
    if (run == long_word) in_words += long_word;
  }
  return 2 * in_words > word.size();
}

/// Words and short numbers with marks between them, as in `user_id2`, `auth.go:42` or `PROJ-1234`.
bool is_joined_name(std::string_view value) {
  constexpr std::string_view marks = "_-./:";
  if (value.find_first_of(marks) == std::string_view::npos) return false;
  bool has_word = false;
  bool has_abbreviation = false;  // Such as `k8s`, or a group of a licence key.
  while (!value.empty()) {
    const std::string_view piece = value.substr(0, value.find_first_of(marks));
    value.remove_prefix(std::min(value.size(), piece.size() + 1));
    const std::string_view number = piece.substr(leading_letters(piece).size());
    has_word = has_word || (piece.size() > 4 && number.empty());
    if (number.size() <= 5 && std::ranges::all_of(number, is_digit)) continue;
    if (piece.size() > 4 || piece.find_first_of("!#%&*^@$") != std::string_view::npos) return false;
    has_abbreviation = true;
  }
  return has_word || !has_abbreviation;
}

/// A colour, an address, a pattern or a template.
bool is_notation(std::string_view value) {
  return (value.starts_with('#') && value.size() <= 9 &&
          value.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos) ||
         value.find("://") != std::string_view::npos ||
         value.find("${") != std::string_view::npos ||
         value.find_first_of(" \\") != std::string_view::npos;
}

/// Whether letters and digits, or the two cases, take turns more often than in a name.
bool looks_random(std::string_view value) {
  std::size_t to_digit = 0;
  std::size_t to_upper = 0;
  for (std::size_t at = 1; at < value.size(); ++at) {
    if (is_letter(value[at - 1]) && is_digit(value[at])) ++to_digit;
    if (is_lower(value[at - 1]) && is_upper(value[at])) ++to_upper;
  }
  if (value.size() < 8 || is_joined_name(value) || is_notation(value)) return false;
  return to_digit >= 3 || (to_digit == 2 && !is_mostly_words(value)) ||
         ((to_upper >= 3 || (to_digit == 1 && value.size() >= 16)) && !is_mostly_words(value));
}

/// A call, an index, a generic type, or a member such as `self.token`.
bool is_code(std::string_view value) {
  value.remove_prefix(std::min(value.size(), value.find_first_not_of("&*!([{$@")));
  const auto is_in_name = [](char it) {
    return is_letter(it) || is_digit(it) ||
           std::string_view("_.:->?!").find(it) != std::string::npos;
  };
  const std::string_view name(value.begin(), std::ranges::find_if_not(value, is_in_name));
  if (name.find('_') == std::string_view::npos &&
      looks_random(name.substr(0, name.find_first_of(".:"))))
    return false;
  if (name != value) return is_one_of(value.substr(name.size(), 1), "( [ <");
  const std::size_t mark = name.find_last_of(".:>");
  return mark != std::string_view::npos &&
         (std::ranges::none_of(name, is_digit) || names_a_secret(name.substr(mark + 1)));
}

/// Whether a digit or a mark within `value` makes it no word, small number or standard's name.
bool is_no_word(std::string_view value) {
  value = value.substr(0, value.find_last_not_of(".!?*") + 1);
  if (value.size() < 4 || is_notation(value) || is_code(value)) return false;
  if (std::ranges::none_of(value, is_letter)) return std::ranges::all_of(value, is_digit);
  if (looks_random(value)) return true;
  if (is_one_of(ascii_lower(leading_letters(value)), numbered_names)) return false;
  return std::ranges::any_of(value, is_digit) ||
         value.find_first_of("!#%&*^@$", 1) != std::string_view::npos;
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

bool is_secret_in_prose(std::string_view name, std::string_view value, Binding binding) {
  const Evidence evidence = evidence_in(name);
  if (evidence == Evidence::nothing || is_reference(value) || is_path(value)) return false;
  const bool is_passphrase = evidence == Evidence::much && binding == Binding::shell &&
                             trim(value).find(' ') != std::string_view::npos;
  if (only_describes(value)) return is_passphrase;
  if (evidence == Evidence::little) return looks_random(value) && !is_code(value);
  const bool is_number = std::ranges::all_of(value, is_digit);
  if (binding == Binding::shell && (!is_number || value.size() >= 4) &&
      is_secret_value(name, value))
    return true;
  if (evidence == Evidence::some) {
    const std::string lower = ascii_lower(name);
    const bool takes_number = lower.ends_with("pin") || lower.ends_with("otp");
    return is_number ? value.size() >= (takes_number ? 4 : 6) : stands_out_in_prose(value);
  }
  // A constant may hold its own name.
  return is_no_word(value) ||
         (binding != Binding::loose && parts_of(value) != parts_of(name) && !is_number);
}

bool stands_out_in_prose(std::string_view value) {
  return value.size() >= 6 && is_no_word(value) && !is_joined_name(value) && !is_reference(value);
}

bool qualifies_a_secret(std::string_view word) {
  return is_one_of(ascii_lower(word), qualifiers);
}

bool has_sentence_word(std::string_view text) {
  return any_in(ascii_lower(text), [](std::string_view word) {
    return is_one_of(word.substr(0, word.find_last_not_of(".,:!?") + 1), sentence_words);
  });
}

bool only_describes(std::string_view value) {
  value = trim(value);
  if (value.find_first_not_of("*.x-+#_?!:=|>") == std::string_view::npos) return true;
  if ((value.starts_with('{') && value.find_first_of("0123456789") == std::string_view::npos) ||
      is_one_of(value, "%s %v %q %@") || value.starts_with("%(") || value.ends_with(':'))
    return true;
  const std::string lower = ascii_lower(value.substr(0, value.find_last_not_of(".,!?") + 1));
  if (lower.find(' ') == std::string::npos)
    return is_one_of(lower, describing_words) || is_one_of(lower, sentence_words);
  // A passphrase has blanks too, but seldom these words.
  return has_sentence_word(lower) || any_in(lower, [](std::string_view word) {
           return is_one_of(word, "password token key required invalid missing");
         });
}

bool is_shaped_like_a_token(std::string_view word, TextKind kind) {
  if (word.size() < 16) return false;
  const bool is_prose = kind == TextKind::prose;
  // A linker's symbol, a package's checksum, or a name such as ASIA_PACIFIC_REGION.
  if (is_prose && (word.starts_with("_Z") || word.starts_with("sha512-") ||
                   (is_joined_name(word) && std::ranges::count_if(word, is_digit) < 2 &&
                    std::ranges::count(word, '_') + std::ranges::count(word, '-') > 1)))
    return false;
  const auto count = [&](auto test) {
    return static_cast<std::size_t>(std::ranges::count_if(word, test));
  };
  // A long name in camel case has fewer capitals and digits.
  if (word.size() >= 24 && word.find('.') == std::string_view::npos && count(is_digit) >= 2 &&
      count(is_lower) > 0 && count(is_upper) >= 3 &&
      4 * (count(is_upper) + count(is_digit)) >= word.size() &&
      count([](char letter) { return letter == '-' || letter == '_'; }) <= word.size() / 12 &&
      !(is_prose && is_mostly_words(word))) {
    return true;
  }
  return any_in(token_starts, [&](std::string_view start) {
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
