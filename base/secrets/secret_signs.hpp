// What makes a name or a value look like a credential's, in any tool and any language.
#pragma once

#include <cstdint>
#include <string_view>

namespace reprise {

/// A command is kept only to be recognized, so a doubtful value in it is masked. Prose, code and
/// errors are replayed as instructions and evidence, so a doubtful value in them stays.
enum class TextKind : std::uint8_t { command, prose };

/// How surely the syntax of prose gives a value to the name before it.
enum class Binding : std::uint8_t {
  loose,    ///< It may be the next word of a sentence, or an expression.
  literal,  ///< It is in quotes, or is all the rest of a setting.
  shell,    ///< As in `NAME=value`, `--name=value` or `?name=value`.
};

/// Whether a part of `name`, as in `API_KEY_PROD`, `--auth-token` or `smtpPass`, tells of a
/// credential, and no other says that it is only about one, as in `PASSWORD_FILE` or `maxTokens`.
bool names_a_secret(std::string_view name);

/// Whether `value` is a credential if `name` has it. It is not if it is a variable, a file or a
/// switch, or is plain and has a name as vague as `key`.
bool is_secret_value(std::string_view name, std::string_view value);

/// The same in prose. The vaguer the name and the looser the binding, the more the value itself
/// must look like a credential.
bool is_secret_in_prose(std::string_view name, std::string_view value, Binding binding);

/// Whether `value` is a credential's after a word as vague as "token": `hunter2` is, but not
/// `user_id`, `sha256` or `Python3.12`.
bool stands_out_in_prose(std::string_view value);

/// Whether `word` makes "key" or "token" a credential's name, as "API" does.
bool qualifies_a_secret(std::string_view word);

/// Whether `text` has a word such as "the" or "must", which commands and credentials lack.
bool has_sentence_word(std::string_view text);

/// Whether `value` only speaks of a value, as `required`, `str`, `{password}` and a sentence do.
bool only_describes(std::string_view value);

/// By a vendor's prefix, or by being long and random. A hash or a UUID is not.
bool is_shaped_like_a_token(std::string_view word, TextKind kind);

/// Such as `$TOKEN`, `$(pass show x)` or `process.env.TOKEN`.
bool is_reference(std::string_view value);

bool is_path(std::string_view value);

/// Whether it has something that people put into passwords and not into names.
bool looks_made_up(std::string_view value);

/// That, and it is long enough and no path or address. Many names pass too, so it needs another
/// sign.
bool is_shaped_like_a_password(std::string_view word);

}  // namespace reprise
