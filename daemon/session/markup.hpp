// The tags around a payload, and the escaping that keeps other people's text inside them.
#pragma once

#include <string>
#include <string_view>

namespace reprise {

namespace tag {
inline constexpr std::string_view bootstrap = "superpowers-bootstrap";
inline constexpr std::string_view catalog = "available-skills";
inline constexpr std::string_view skill = "skill";
inline constexpr std::string_view notice = "reprise-notice";
inline constexpr std::string_view pin = "pin";
inline constexpr std::string_view note = "model-note";
inline constexpr std::string_view task = "task-state";
inline constexpr std::string_view suggestion = "suggested-skills";
inline constexpr std::string_view summary = "summary";
}  // namespace tag

/// For the content of `within`, writes `&lt;` for the `<` of anything that reads as one of the tags
/// above, but for an opening `<skill>`, and for HTML's `<summary>` outside a summary. All else
/// stays as it is, because skills are full of markup and code that must arrive unchanged.
std::string as_text(std::string_view text, std::string_view within = {});

/// `content` as text between the tags, each on a line of its own. An empty `name` is left out.
std::string element(std::string_view tag, std::string_view content, std::string_view name = {});

}  // namespace reprise
