#include "client/hosts/codex/rollouts.hpp"

#include <algorithm>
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

fs::path find_in(const Files& files, const fs::path& folder, const std::string& suffix, int depth) {
  for (const fs::path& each : files.list(folder, depth == 0 ? suffix : "")) {
    fs::path found = depth == 0 ? each : find_in(files, each, suffix, depth - 1);
    if (!found.empty()) return found;
  }
  return {};
}

fs::path find_rollout(const Files& files, const fs::path& host_folder, std::string_view id) {
  const std::string suffix = std::string(id) + ".jsonl";
  const fs::path found = find_in(files, host_folder / "sessions", suffix, folders_of_date);
  return found.empty() ? find_in(files, host_folder / archive_folder, suffix, 0) : found;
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
