#include "client/hosts/claude-code/recent_files.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace reprise::hosts::claude_code {

void RecentFiles::note_use(const std::string& file) {
  constexpr std::size_t most_used = 40;
  std::erase(used, file);
  if (used.size() == most_used) used.erase(used.begin());
  used.push_back(file);
}

void RecentFiles::note_instructions(const std::string& file) {
  constexpr std::size_t most_added = 16;
  std::erase_if(added, [&](const AddedFile& each) { return each.path == file; });
  if (added.size() == most_added) added.erase(added.begin());
  added.push_back({file, used.empty() ? "" : used.back()});
}

Events RecentFiles::restored(const Files& files) const {
  constexpr std::size_t files_restored = 5;
  std::multimap<Timestamp, std::string, std::greater<>> newest;
  for (const std::string& file : used) newest.emplace(files.modified(file), file);
  for (const AddedFile& each : added) newest.emplace(files.modified(each.path), each.path);
  while (newest.size() > files_restored) newest.erase(std::prev(newest.end()));

  Events items;
  for (const AddedFile& each : added) {
    const std::string folder = fs::path(each.path).remove_filename();
    const auto brings_it = [&](const std::string& file) {
      return file == each.cause || file.starts_with(folder);
    };
    if (std::ranges::any_of(std::views::values(newest), brings_it))
      items.push_back({event::Instructions{.channel = Channel::instructions, .path = each.path}});
  }
  return items;
}

}  // namespace reprise::hosts::claude_code
