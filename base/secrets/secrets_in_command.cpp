#include "base/secrets/secrets_in_command.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <string>

#include "base/secrets/secrets_in_text.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/shell.hpp"

namespace reprise {
namespace {

using Words = std::span<const ShellWord>;

constexpr int deepest_nesting = 3;
constexpr std::size_t most_before_verb = 8;
constexpr std::size_t longest_pipeline = 6;
constexpr std::size_t nowhere = std::string_view::npos;

/// The short flags by which some programs take a credential.
struct ShortFlags {
  std::string_view programs;
  std::string_view letters;
  bool only_attached = false;  ///< Alone, it makes the program ask.
};

constexpr auto short_flags = std::to_array<ShortFlags>({
    {"mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb mariadb-dump 7z 7za 7zz "
     "rar unrar",
     "p", true},
    {"sshpass mongo mongosh mongodump mongorestore mongoimport mongoexport useradd usermod login",
     "p"},
    {"redis-cli valkey-cli keydb-cli redis-benchmark", "a"},
    {"sqlcmd bcp isql zip unzip ipmitool mosquitto_pub mosquitto_sub", "P"},
    {"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", "w"},
    {"security", "wpP"},
    {"nuget", "k"},
    {"ab", "AP"},
    {"oathtool", "b"},
    {"ldappasswd slappasswd", "wsa"},
    {"openssl", "kK"},
    {"ssh-keygen", "NP"},
    {"snmpwalk snmpget snmpset", "cAX"},
    {"codecov doctl", "t"},
    {"curl", "b"},
});

/// Their words are names and patterns, and say nothing of credentials.
constexpr std::string_view plain_programs =
    "journalctl systemctl git grep egrep rg ag find fd ls cat head tail less cd mkdir touch cp mv "
    "rm ln chmod rsync tar "
    "man which unset echo printf sed awk jq wc diff tree stat code vim pytest jest vitest test [ "
    "for";
constexpr std::string_view wrappers = "sudo doas env time nohup exec command then do";
constexpr std::string_view shells = "sh bash zsh dash ssh su watch eval";
constexpr std::string_view setting_verbs = "set config configure setx setenv set-env";
constexpr std::string_view storing_verbs =
    "set create put add update change reset store write edit new";
constexpr std::string_view reading_verbs =
    "get list ls show status describe delete remove rm revoke logout read view test run help log "
    "logs "
    "install generate unset can";
constexpr std::string_view logins =
    "login signin auth authenticate passwd chpasswd smbpasswd htpasswd mkpasswd kinit cryptsetup "
    "unseal";
constexpr std::string_view value_flags = "--body -b --value -v --data -d --string --from-literal";
constexpr std::string_view user_flags =
    "-u -U --user --username --proxy-user --auth -a --cert -E --creds";

std::string_view program_of(const ShellWord& word) {
  return std::string_view(word.text).substr(word.text.rfind('/') + 1);
}

bool is_flag(std::string_view word) {
  return word.starts_with('-');
}

bool is_redirection(std::string_view word) {
  return word.find_first_not_of("<>") == nowhere;
}

bool is_name(std::string_view word) {
  return !word.empty() && word.find_first_of(" \"'=?&,;(){}*") == nowhere;
}

/// From the program on: without the variables and the wrappers before it.
Words from_program(Words words) {
  for (bool is_wrapped = false; !words.empty(); words = words.subspan(1)) {
    const std::string& word = words.front().text;
    if (is_wrapped && word == "-u" && words.size() > 1) words = words.subspan(1);
    is_wrapped = is_wrapped || is_one_of(word, wrappers);
    if (!is_one_of(word, wrappers) && !(is_wrapped && is_flag(word)) && word.find('=') == nowhere)
      break;
  }
  return words;
}

/// A subcommand or a program that is about credentials, such as `secret` or `reset-password`.
bool is_sign(std::string_view word) {
  return is_name(word) && !is_flag(word) && word.find_first_of("./") == nowhere &&
         (is_one_of(word, logins) || word.ends_with("secrets") || word.starts_with("secrets:") ||
          word.starts_with("http-basic") || (word == ascii_lower(word) && names_a_secret(word)));
}

bool takes_secret_input(Words words) {
  const Words own = from_program(words);
  const bool is_plain = !own.empty() && is_one_of(program_of(own.front()), plain_programs);
  return std::ranges::any_of(words, [&](const ShellWord& word) {
    const std::string_view text = word.text;
    if (text == "-S" && words.front().text == "sudo") return true;
    return !is_plain &&
           (is_sign(text) || names_a_secret(text) || is_one_of(text, "su --with-token --stdin") ||
            (is_flag(text) && names_a_secret(text.substr(0, text.rfind('-')))));
  });
}

/// Whether the last few of `words` are those of a sentence or a message, and not of a command.
bool end_as_a_sentence(Words words) {
  constexpr std::size_t most = 8;
  const std::string_view first = words.front().text;
  const bool is_capitalized = first.size() > 1 && first[0] >= 'A' && first[0] <= 'Z' &&
                              first.substr(1) == ascii_lower(first.substr(1));
  return is_capitalized || is_flag(first) ||
         std::ranges::any_of(words.last(std::min(most, words.size())), [](const ShellWord& word) {
           return word.text == "a" || word.text.ends_with(':') || has_sentence_word(word.text);
         });
}

class CommandReader {
 public:
  CommandReader(std::string_view script, TextKind kind)
      : found_{std::vector<bool>(script.size()), std::nullopt}, is_prose_(kind == TextKind::prose) {
    ShellWord all{std::string(script), std::vector<std::size_t>(script.size())};
    std::iota(all.places.begin(), all.places.end(), 0);
    read_script(all, 0, true);
  }

  CommandSecrets result() && { return std::move(found_); }

 private:
  /// Unless `is_run`, it is a word with blanks, which may be anything.
  void read_script(const ShellWord& script, int depth, bool is_run) {
    std::vector<ShellCommand> commands = parse_commands(script.text);
    for (ShellCommand& command : commands) {
      for (ShellWord& word : command.words) {
        for (std::size_t& place : word.places) place = script.places[place];
      }
    }
    for (std::size_t i = 0; i < commands.size(); ++i) {
      read_command(commands[i].words, depth, is_run);
      const std::size_t end = std::min(commands.size(), i + longest_pipeline);
      for (std::size_t next = i + 1; next < end && commands[next - 1].joint == Joint::pipe; ++next)
        read_pipe(commands[i].words, commands[next].words);
    }
  }

  void read_command(Words words, int depth, bool is_run) {
    const std::size_t before = located_;
    const Words own = from_program(words);
    const bool is_plain = !own.empty() && is_one_of(program_of(own.front()), plain_programs);
    bool runs_words = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const ShellWord& word = words[i];
      if (is_run) read_word(word);
      runs_words = runs_words || is_one_of(program_of(word), shells);
      if (word.text.find(' ') != nowhere && depth < deepest_nesting)
        read_script(word, depth + 1, is_run && runs_words);
      if (i + 1 < words.size()) read_pair(words, i, is_run, is_plain);
    }
    if (!is_plain) read_short_flags(own);
    if (!is_run || own.empty() || located_ > before) return;
    if (is_plain) return read_printing_to_file(own);
    read_subcommand(own);
  }

  /// `NAME=value`, where the value is all the rest, or any text.
  void read_word(const ShellWord& word) {
    const std::string_view text = word.text;
    const std::size_t sign = text.starts_with('/') ? text.find(':') : text.find('=');
    const std::string_view name = text.substr(0, sign);
    if (is_prose_ && name != "/p" && !is_one_of(name, user_flags)) {
      if (sign != nowhere && names_a_secret(name)) ++located_;
      return;
    }
    if (sign != nowhere && is_name(name) &&
        (is_flag(name) || name.rfind('/') == nowhere || name.rfind('/') == 0)) {
      if (is_secret_value(name == "/p" ? "password" : name, text.substr(sign + 1)) &&
          !text.substr(sign + 1).starts_with("('"))
        return hide(word, sign + 1);
      if (names_a_secret(name)) ++located_;
      if (is_one_of(name, user_flags) && has_password(text.substr(sign + 1)))
        return hide(word, sign + 1);
    }
    if (is_prose_) return;
    for (const std::string_view secret : secrets_in_text(text, TextKind::command))
      hide(word, static_cast<std::size_t>(secret.data() - text.data()), secret.size());
  }

  /// A name at `i`, and its value as the next word.
  void read_pair(Words words, std::size_t i, bool is_run, bool is_plain) {
    const std::string_view name = words[i].text;
    const bool has_sign = words[i + 1].text == "=" && i + 2 < words.size();
    const ShellWord& value = words[i + (has_sign ? 2 : 1)];
    if (name == "<<<" && takes_secret_input(words)) return hide_literal(value);
    if (!is_plain && is_one_of(name, "/p /pass /password")) return hide_literal(value);
    // An address, a user and a password.
    if (!is_plain && is_run && i > 0 && words[i - 1].text.find("://") != nowhere &&
        !is_flag(name) && is_shaped_like_a_password(value.text) && is_command(words.first(i + 1)))
      return hide(value);
    if (!is_name(name) || is_flag(value.text) || is_redirection(value.text)) return;
    const bool ends_in_user = is_flag(name) && !name.starts_with("--") && name.ends_with('u');
    if (!is_plain && (is_one_of(name, user_flags) || ends_in_user) && has_password(value.text))
      return hide(value);
    if (!is_prose_ || !has_sign) read_named_value(words, i, is_run, is_plain);
  }

  /// A flag or a setting at `i`, and its value.
  void read_named_value(Words words, std::size_t i, bool is_run, bool is_plain) {
    const std::string_view name = words[i].text;
    const bool has_sign = words[i + 1].text == "=" && i + 2 < words.size();
    const ShellWord& value = words[i + (has_sign ? 2 : 1)];
    const bool is_setting = std::ranges::any_of(
        words.first(std::min(i, most_before_verb)),
        [](const ShellWord& word) { return is_one_of(ascii_lower(word.text), setting_verbs); });
    const bool stands_alone =
        !is_plain && i > 0 && !is_flag(words[i - 1].text) && !is_path(name) &&
        (is_one_of(name, "password AUTH") ||
         (name.find('_') != nowhere && name.find('/') == nowhere && looks_made_up(value.text)));
    const bool is_named =
        is_flag(name) ? !is_plain : is_run && (is_setting || has_sign || stands_alone);
    if (is_named && is_secret_value(name, value.text) && !is_one_of(value.text, storing_verbs) &&
        (!is_prose_ || has_value_in_prose(words.first(i + 1), value.text)))
      hide(value);
    if (is_setting && is_run && is_command(words.first(i + 1)) &&
        value.text.find("//") == nowhere && has_password(value.text) && looks_made_up(value.text) &&
        name.find('.') != nowhere && value.text.find('.') == nowhere) {
      hide(value);
    }
  }

  [[nodiscard]] bool is_command(Words words) const {
    return !is_prose_ || !end_as_a_sentence(words);
  }

  /// Whether the name that ends `words` has `value`, unlike in "make --password optional".
  [[nodiscard]] bool has_value_in_prose(Words words, std::string_view value) const {
    const std::string_view name = words.back().text;
    const bool is_setting = name.find_first_of("-_.") != nowhere || is_command(words);
    if (!is_setting || name.find_last_of(".,:") == name.size() - 1 || name.find('$') != nowhere)
      return false;
    if (is_one_of(name, "password token key secret auth") && !stands_out_in_prose(value))
      return false;
    const bool is_in_usage = value.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_[],.") == nowhere;
    return is_secret_in_prose(name, value,
                              is_command(words) && !is_in_usage ? Binding::shell : Binding::loose);
  }

  /// As in `me:secret`, but not in `1000:1000` or `https://host`.
  [[nodiscard]] bool has_password(std::string_view value) const {
    const std::size_t sign = value.find_first_of(":%,");
    if (sign == nowhere) return false;
    const std::string_view password = value.substr(sign + 1);
    if (is_prose_ && (password.empty() || value[sign] != ':'))
      return value.front() != '+' &&
             stands_out_in_prose(password.empty() ? value.substr(0, sign) : password);
    if (password.empty()) return value.size() > 12;  // A key in place of the user.
    return !password.starts_with("//") && !is_reference(password) &&
           password != value.substr(0, sign) &&
           !(parse_count(password) && parse_count(value.substr(0, sign)));
  }

  void read_short_flags(Words words) {
    ShortFlags flags;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string_view word = words[i].text;
      for (const ShortFlags& each : short_flags) {
        if (is_one_of(program_of(words[i]), each.programs)) flags = each;
      }
      if (is_one_of(word, "ssh scp rsync sftp")) flags = {};  // After sshpass.
      if (is_prose_ && has_sentence_word(word) && (i == 0 || !is_flag(words[i - 1].text)))
        flags = {};
      // Whatever takes a user takes its password in the same way.
      if (is_one_of(word, "-u -U --user --username") && flags.programs.empty())
        flags.letters = "pP";
      if (i > 0 && is_one_of(program_of(words[0]), "sqlplus sqlldr impdp expdp rman") &&
          word.find('/') < word.find('@'))
        hide(words[i], word.find('/') + 1, word.rfind('@') - word.find('/') - 1);
      if (word.size() > 1 && is_flag(word) && word[1] != '-')
        read_short_flag(words.subspan(i), flags);
    }
  }

  /// The first of `words` is one, or a cluster.
  void read_short_flag(Words words, const ShortFlags& flags) {
    const std::string_view word = words[0].text;
    const std::size_t u = word.find('u');
    if (u < 5 && has_password(word.substr(u + 1)) && word.find('=') > word.find(':'))
      hide(words[0], u + 1);

    const bool is_cluster =
        !flags.only_attached && word.size() <= 4 && flags.letters.find(word.back()) != nowhere;
    const bool is_attached =
        !is_cluster && word.size() > 2 && flags.letters.find(word[1]) != nowhere;
    if (is_attached && !flags.programs.empty() && !is_one_of(word, "-key -keyout -keyform"))
      hide_literal(words[0], 2);
    if (!is_cluster || words.size() == 1 || is_flag(words[1].text)) return;
    const bool is_port = words[1].text.find_first_not_of("0123456789:.") == nowhere;
    if (!is_port || !flags.programs.empty()) hide_literal(words[1]);
  }

  /// Such as `secret set NAME --body VALUE`, or `login VALUE`.
  void read_subcommand(Words words) {
    constexpr std::size_t most_subcommands = 5;
    const Words first = words.first(std::min(words.size(), most_subcommands));
    const auto has_verb = [&](std::string_view verbs) {
      return std::ranges::any_of(first, [&](const ShellWord& word) {
        const std::string_view text = word.text;
        return is_one_of(text.substr(0, text.find('-')), verbs) ||
               is_one_of(text.substr(text.rfind(':') + 1), verbs);
      });
    };
    const auto sign = std::ranges::find_if(first, [](const ShellWord& word) {
      return is_sign(word.text) || is_one_of(word.text, "kv put-parameter add_user") ||
             word.text.starts_with("http-basic.");
    });
    if (sign == first.end() || has_verb(reading_verbs) || !is_command(first)) return;
    const bool is_login = std::ranges::any_of(first, [](const ShellWord& word) {
      return is_one_of(word.text, logins) || word.text.find("passw") != nowhere;
    });
    if (!is_login && !has_verb(storing_verbs) && !has_verb(setting_verbs) &&
        sign->text != "add_user")
      return;

    const std::size_t before = located_;
    bool has_literal = false;
    for (auto at = static_cast<std::size_t>(sign - first.begin()) + 1; at < words.size(); ++at) {
      if (is_one_of(words[at].text, logins)) {
        has_literal = false;  // Those were subcommands.
      } else if (!locate_value(words, at, is_login)) {
        has_literal = has_literal || may_be_value(words[at].text, words[at - 1].text);
      }
    }
    if (has_literal && located_ == before && !found_.unlocated)
      found_.unlocated = words.front().places.front();
  }

  /// Whether the word `at` has such a command's value, or says where that comes from.
  bool locate_value(Words words, std::size_t at, bool is_login) {
    const std::string_view word = words[at].text;
    const std::string_view word_before = words[at - 1].text;
    const std::size_t equals = word.find('=');
    const bool is_last_of_htpasswd =
        at + 1 == words.size() && words.front().text == "htpasswd" && at >= 4;
    const bool is_password =
        is_shaped_like_a_password(word) &&
        (!is_prose_ || (stands_out_in_prose(word) && is_command(words.first(at))));
    if (is_last_of_htpasswd || (is_login ? !is_flag(word_before) && is_password
                                         : is_one_of(word_before, value_flags) && !is_flag(word))) {
      hide_literal(words[at]);
    } else if (equals != nowhere && !(is_prose_ && is_login) &&
               (!is_flag(word) || is_one_of(word.substr(0, equals), value_flags))) {
      hide_literal(words[at], equals + 1);
    } else if (word.starts_with("-b") && word.size() > 3) {
      hide_literal(words[at], 2);
    } else if (is_one_of(word, "< -") || word.find("-file") != nowhere || word.ends_with("stdin") ||
               (is_path(word) && !is_login)) {
      ++located_;
    } else {
      return false;
    }
    return true;
  }

  /// Not a flag, the name of a variable or a host, nor the plain value of the flag before it.
  static bool may_be_value(std::string_view word, std::string_view last) {
    const bool is_variable = word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == nowhere;
    const bool is_host = word.find('.') != nowhere && word == ascii_lower(word);
    if (is_flag(word) || is_redirection(word) || is_reference(word) || is_path(word) ||
        is_variable || is_host)
      return false;
    if (is_one_of(word, storing_verbs) || is_sign(word)) return false;
    if (last == "auth" && !looks_made_up(word)) return false;  // A subcommand.
    return !is_flag(last) || looks_made_up(word) || word != ascii_lower(word);
  }

  void read_pipe(Words from, Words to) {
    const auto has = [](Words words, auto test) {
      return std::ranges::any_of(words, test, &ShellWord::text);
    };
    const bool is_encoded =
        has(to, [](const std::string& word) { return word == "base64"; }) &&
        has(from, [this](const std::string& word) { return has_password(word); });
    if (is_encoded || takes_secret_input(to)) hide_printed(from_program(from));
  }

  void read_printing_to_file(Words words) {
    if (words.size() < 4 || !words[words.size() - 2].text.starts_with('>')) return;
    const std::string_view file = program_of(words.back());
    if (names_a_secret(file.substr(0, file.find('.', 1))) || is_one_of(file, ".netrc .pgpass"))
      hide_printed(words.first(words.size() - 2));
  }

  void hide_printed(Words words) {
    if (words.empty() || !is_one_of(program_of(words.front()), "echo printf yes")) return;
    for (const ShellWord& word : words.subspan(1)) {
      if (!is_one_of(word.text, R"(-n -e -ne -en %s %s\n)")) hide_literal(word);
    }
  }

  void hide_literal(const ShellWord& word, std::size_t from = 0) {
    const std::string_view value = std::string_view(word.text).substr(from);
    if (!is_reference(value) && !is_path(value)) hide(word, from);
    ++located_;
  }

  void hide(const ShellWord& word, std::size_t from = 0, std::size_t size = nowhere) {
    if (is_prose_ && only_describes(std::string_view(word.text).substr(from, size))) return;
    const auto places = std::span(word.places).subspan(from);
    for (const std::size_t place : places.first(std::min(size, places.size())))
      found_.hidden[place] = true;
    ++located_;
  }

  CommandSecrets found_;
  bool is_prose_;
  std::size_t located_ = 0;  ///< Values whose place is known, though they may need no hiding.
};

}  // namespace

CommandSecrets secrets_in_command(std::string_view script, TextKind kind) {
  return CommandReader(script, kind).result();
}

}  // namespace reprise
