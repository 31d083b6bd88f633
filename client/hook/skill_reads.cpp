#include "client/hook/skill_reads.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/shell.hpp"

namespace reprise {
namespace {

// These keep the bookmark small.
constexpr std::size_t most_open_calls = 24;
constexpr std::size_t most_files_of_call = 8;
constexpr std::size_t longest_path = 300;
constexpr int most_wrappers = 3;

constexpr std::size_t largest_result = std::size_t{2} << 20U;

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The last two are where hosts save an output that is too long to show.
bool speaks_of_skills(std::string_view text) {
  const std::string lower = ascii_lower(text);
  return has(lower, "skill") || has(lower, "/tool-result") || has(lower, "/tool-output");
}

bool has_front_matter(std::string_view text) {
  return has(text, "description:") && has(text, "---");
}

/// Its unchanged lines would pass for a part of the file.
bool is_diff(std::string_view text) {
  return has(text, "\n+++ ") && has(text, "\n@@ -");
}

bool names_text_files(std::string_view word) {
  const std::string lower = ascii_lower(word);
  return lower.size() <= longest_path &&
         std::ranges::any_of(std::array{".md", ".txt", ".md}", "*"},
                             [&](const char* end) { return lower.ends_with(end); });
}

fs::path resolved(const fs::path& directory, std::string_view word, const fs::path& home) {
  for (const std::string_view lead : {"~/", "$HOME/", "${HOME}/"}) {
    if (word.starts_with(lead)) return home / word.substr(lead.size());
  }
  return directory / word;
}

void gather_strings(const json::value& value, std::vector<std::string_view>& strings) {
  if (value.is_string()) strings.push_back(text_of(value));
  for (const json::value& each : elements_of(value)) gather_strings(each, strings);
  if (!value.is_object()) return;
  for (const auto& each : value.get_object()) gather_strings(each.value(), strings);
}

}  // namespace

void SkillReads::called(std::string_view id, std::string_view tool, const json::value& arguments,
                        const fs::path& directory) {
  std::vector<std::string_view> strings;
  gather_strings(arguments, strings);
  if (!speaks_of_skills(tool) && !speaks_of_skills(directory.native()) &&
      std::ranges::none_of(strings, speaks_of_skills)) {
    return;
  }
  OpenCall call{.id = std::string(id)};
  fs::path place = directory;
  for (const char* key : {"workdir", "dir_path"})
    place = resolved(place, text_of(member(arguments, key)), home_);
  for (const std::string_view text : strings) add_files(text, place, 0, call.files);
  if (call.files.size() > most_files_of_call) call.files.resize(most_files_of_call);

  std::vector<OpenCall>& open = open_ ? *open_ : open_.emplace();
  std::erase_if(open, [&](const OpenCall& each) { return each.id == id; });
  if (open.size() == most_open_calls) open.erase(open.begin());
  open.push_back(std::move(call));
}

/// `script` is one word, or has blanks and is then a path, or commands for a shell or a wrapper.
void SkillReads::add_files(std::string_view script, fs::path& directory, int depth,
                           std::vector<std::string>& found) const {
  if (script.ends_with(',')) script.remove_suffix(1);
  const bool is_word = script.find_first_of(" \t\n(") == std::string_view::npos;
  if (names_text_files(script)) {
    const fs::path path = resolved(directory, script, home_);
    if (is_word || files_.exists(path)) return add_once(found, path.string());
  }
  if (is_word || depth > most_wrappers) return;
  // What follows the start of a here-document is not commands.
  for (const auto& words : split_commands(script.substr(0, script.find("<<")))) {
    if (words.size() == 2 && words.front() == "cd")
      directory = resolved(directory, words.back(), home_);
    for (const std::string& word : words) add_files(word, directory, depth + 1, found);
  }
}

std::optional<ContextItem> SkillReads::answered(std::string_view id, std::string text) {
  ContextItem item{.seen_as = Channel::output};
  if (open_) {
    if (const auto call = std::ranges::find(*open_, id, &OpenCall::id); call != open_->end()) {
      item.files = std::move(call->files);
      open_->erase(call);
    }
    if (open_->empty()) open_.reset();
  }
  if (!(item.files || has_front_matter(text)) || is_diff(text) || text.size() > largest_result)
    return std::nullopt;
  item.text = std::move(text);
  return item;
}

std::optional<ContextItem> SkillReads::attached(std::string text, const json::value& origin,
                                                const fs::path& directory) {
  constexpr std::string_view id = "attached";
  called(id, "", origin, directory);
  return answered(id, std::move(text));
}

}  // namespace reprise
