#include "daemon/replay/transcripts.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/os/file.hpp"
#include "config/host_profile.hpp"
#include "daemon/skills/roots.hpp"
#include "daemon/skills/skill_folder.hpp"
#include "daemon/store/removal.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/transcripts.hpp"

namespace reprise {
namespace {

using store::Sighting;

std::string identity_of(const fs::path& folder) {
  return std::to_string(stamp_of(folder).front());
}

std::optional<Sighting> sighting_of(const fs::path& file, const fs::path& host_folder) {
  if (std::error_code error; !fs::is_regular_file(file, error)) return std::nullopt;
  fs::path root = file.parent_path();
  fs::path store = root;
  if (!host_folder.empty() && is_inside(host_folder, root)) {
    store = host_folder / *root.lexically_relative(host_folder).begin();
    root = host_folder;
  }
  return Sighting{.root = root, .store = store, .store_identity = identity_of(store)};
}

/// False if it cannot be told, as behind a link that leads nowhere.
bool is_absent(fs::path path) {
  std::error_code error;
  if (fs::symlink_status(path, error).type() != fs::file_type::not_found) return false;
  while (fs::symlink_status(path, error).type() == fs::file_type::not_found)
    path = path.parent_path();
  return fs::is_directory(path, error);
}

/// Nothing if they cannot all be listed.
std::optional<std::vector<std::string>> files_below(const fs::path& root) {
  constexpr int deepest = 5;
  constexpr std::size_t most = 500'000;
  std::vector<std::string> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::follow_directory_symlink,
                                         error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (files.size() == most) return std::nullopt;
    if (entry.depth() == deepest) entry.disable_recursion_pending();
    files.push_back(entry->path());
  }
  return error ? std::nullopt : std::optional(std::move(files));
}

/// The part of its path that moves with it: its name, and its folder's if that is the session's.
std::string name_of_transcript(const store::Transcript& transcript) {
  const fs::path path = transcript.path;
  const std::string folder = path.parent_path().filename();
  return (folder == transcript.session.id ? '/' + folder : "") + '/' + path.filename().string();
}

std::vector<store::Transcript> deleted_among(std::vector<store::Transcript> all) {
  std::map<std::string, std::optional<std::vector<std::string>>> listings;
  std::erase_if(all, [&](const store::Transcript& each) {
    const Sighting& seen = each.sighting;
    if (!is_absent(each.path) || identity_of(seen.store) != seen.store_identity) return true;
    if (!listings.contains(seen.root)) listings[seen.root] = files_below(seen.root);
    const auto& files = listings[seen.root];
    const auto is_it = [name = name_of_transcript(each)](const std::string& file) {
      return file.find(name) != std::string::npos;
    };
    // It may have been away only for as long as its host took to write it anew.
    return !files || std::ranges::any_of(*files, is_it) || !is_absent(each.path);
  });
  return all;
}

}  // namespace

void Transcripts::note(const Session& session) {
  if (!session.bookmark || db_.medium() == Medium::memory) return;
  const std::string path(text_of(member(*session.bookmark, "transcript")));
  if (!path.starts_with('/') || store::transcript_of(db_, session) == path) return;
  const fs::path folder =
      locate(profile_of(session.host).folder, SearchScope{.setup = session.setup}.variables());
  const std::optional<Sighting> seen = jobs_.on_disk("transcript", path, [path, folder](Disk disk) {
    return disk == Disk::answers ? sighting_of(path, folder) : std::nullopt;
  });
  store::set_transcript(db_, session, path, seen);
  has_news_ = has_news_ || seen;
}

bool Transcripts::is_search_due() const {
  return std::chrono::steady_clock::now() >= due_;
}

bool Transcripts::search() {
  constexpr std::chrono::seconds longest_wait{5};
  constexpr int rest_for_each_moment_of_work = 50;
  const Moment now = std::chrono::steady_clock::now();
  if (!search_ && is_search_due()) {
    std::vector<store::Transcript> all = store::transcripts(db_);
    if (all.empty()) return false;
    search_ = jobs_.start([all = std::move(all)] { return deleted_among(all); });
    began_ = now;
  }
  if (!search_) return false;
  // A folder that hangs must not hold retention up. A later call takes the result.
  if (!search_->is_done()) return now < began_ + longest_wait;

  const auto deleted = std::exchange(search_, nullptr)->get<std::vector<store::Transcript>>();
  due_ =
      now + (rest_for_each_moment_of_work * std::min<Moment::duration>(now - began_, longest_wait));
  for (const store::Transcript& each : deleted) {
    const std::optional<Session> session = store::find_session(db_, each.session);
    if (session && store::transcript_of(db_, *session) == each.path)
      store::hide_family(db_, each.session);
  }
  return false;
}

void Transcripts::search_and_wait() {
  const auto job = jobs_.once("search", [this] { return search() ? search_ : nullptr; });
  if (job && jobs_.await(job) && job == search_) search();
}

}  // namespace reprise
