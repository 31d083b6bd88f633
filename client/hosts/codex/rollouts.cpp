#include "client/hosts/codex/rollouts.hpp"

#include <algorithm>
#include <iterator>
#include <string_view>

#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

constexpr std::string_view archive_folder = "archived_sessions";
constexpr int folders_of_date = 3;  ///< Other rollouts are in sessions/YEAR/MONTH/DAY.

fs::path host_folder_of(const fs::path& file) {
  fs::path folder = file.parent_path();
  for (int depth = folder.filename() == archive_folder ? 0 : folders_of_date; depth > 0; --depth)
    folder = folder.parent_path();
  return folder.parent_path();
}

fs::path find_rollout(const Files& files, const fs::path& host_folder, std::string_view id) {
  const std::vector<fs::path> all = all_rollouts(files, host_folder);
  const auto found = std::ranges::find_if(
      all, [id](const fs::path& file) { return file.stem().native().ends_with(id); });
  return found != all.end() ? *found : fs::path();
}

}  // namespace

std::string rollout_id(const fs::path& file) {
  constexpr std::size_t uuid_length = 36;
  const std::string name = file.stem();
  return name.substr(name.size() - std::min(name.size(), uuid_length));
}

fs::path find_moved(const Files& files, const fs::path& file) {
  if (file.empty() || files.exists(file)) return file;
  const fs::path archived = host_folder_of(file) / archive_folder / file.filename();
  return files.exists(archived) ? archived : file;
}

std::vector<fs::path> all_rollouts(const Files& files, const fs::path& host_folder) {
  std::vector<fs::path> all =
      files_at_depth(files, host_folder / "sessions", folders_of_date, ".jsonl");
  std::ranges::move(files.list(host_folder / archive_folder, ".jsonl"), std::back_inserter(all));
  return all;
}

std::vector<Rollout> history_of(const Files& files, const fs::path& file) {
  std::vector<Rollout> history;
  for (Rollout next{.file = file}; !next.file.empty();) {
    json::value meta;
    static_cast<void>(read_rows(
        files, next.file, {0, 1},
        [&meta](const json::value& row, std::int64_t) { meta = member(row, "payload"); }));
    next.thread = text_of(member(meta, "id"));
    history.push_back(next);
    const std::string_view base = text_of(member(meta, "history_base", "thread_id"));
    const std::int64_t* end = member(meta, "history_base", "end_byte_offset").if_int64();
    if (base.empty() || end == nullptr) break;
    next = {.file = find_rollout(files, host_folder_of(file), base), .end = *end};
    if (std::ranges::count(history, next.file, &Rollout::file) > 0) break;
  }
  std::ranges::reverse(history);
  return history;
}

}  // namespace reprise::hosts::codex
