// What makes a name or a value look like a credential's, in any tool and any language.
#pragma once

#include <string_view>

namespace reprise {

/// Whether a part of `name`, as in `API_KEY_PROD`, `--auth-token` or `smtpPass`, tells of a
/// credential, and no other says that it is only about one, as in `PASSWORD_FILE` or `maxTokens`.
bool names_a_secret(std::string_view name);

/// Whether `value` is a credential if `name` has it. It is not if it is a variable, a file or a
/// switch, or is plain and has a name as vague as `key`.
bool is_secret_value(std::string_view name, std::string_view value);

/// By a vendor's prefix, or by being long and random. A hash or a UUID is not.
bool is_shaped_like_a_token(std::string_view word);

/// Such as `$TOKEN`, `$(pass show x)` or `process.env.TOKEN`.
bool is_reference(std::string_view value);

bool is_path(std::string_view value);

/// Whether it has something that people put into passwords and not into names.
bool looks_made_up(std::string_view value);

/// That, and it is long enough and no path or address. Many names pass too, so it needs another
/// sign.
bool is_shaped_like_a_password(std::string_view word);

}  // namespace reprise
