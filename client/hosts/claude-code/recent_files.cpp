#include "client/hosts/claude-code/recent_files.hpp"

#include <algorithm>
#include <filesystem>

namespace reprise::hosts::claude_code {

void RecentFiles::note_use(const std::string& file) {
  constexpr std::size_t files_restored = 5;
  std::erase(used, file);
  if (used.size() == files_restored) used.erase(used.begin());
  used.push_back(file);
}

void RecentFiles::note_instructions(const std::string& file) {
  constexpr std::size_t most_added = 16;
  std::erase_if(added, [&](const AddedFile& each) { return each.path == file; });
  if (added.size() == most_added) added.erase(added.begin());
  added.push_back({file, used.empty() ? "" : used.back()});
}

std::vector<ContextItem> RecentFiles::restored() const {
  std::vector<ContextItem> items;
  for (const AddedFile& each : added) {
    const std::string folder = std::filesystem::path(each.path).remove_filename();
    const auto brings_it = [&](const std::string& file) {
      return file == each.cause || file.starts_with(folder);
    };
    if (std::ranges::any_of(used, brings_it))
      items.push_back({.path = each.path, .seen_as = Channel::instructions});
  }
  return items;
}

}  // namespace reprise::hosts::claude_code
