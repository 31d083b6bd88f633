// Keeps one speaker's text from passing for another's, before a model.
#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// A tool's or a model's text. Each line begins with `margin`, and nothing in it can open or close
/// a tag by which hosts mark a speaker. Other markup stays as it is.
std::string as_quote(std::string_view text, std::string_view margin);

/// The user's own text, which only must not close the tag that a host puts around an injection.
std::string within_hosts_tag(std::string_view text);

}  // namespace reprise
