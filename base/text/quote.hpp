// Keeps one speaker's text from passing for another's, before a model.
#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// A tool's or a model's text. Each line begins with `margin`, and nothing in it can open or close
/// a tag by which hosts mark a speaker. Other markup stays as it is.
std::string as_quote(std::string_view text, std::string_view margin);

/// Whether `rest`, which follows a `<`, closes a tag that some host puts around an injection.
bool closes_hosts_wrapper(std::string_view rest);

}  // namespace reprise
