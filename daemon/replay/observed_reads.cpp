#include "daemon/replay/observed_reads.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "base/os/clock.hpp"
#include "base/text/lines.hpp"
#include "daemon/replay/observed_loads.hpp"
#include "daemon/skills/output_lines.hpp"
#include "daemon/skills/skill_folder.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_files_tried = 200;
constexpr std::size_t shortest_part = 30;  ///< In bytes. Less is a title under a header.

/// A file that an output may show.
struct ReadFile {
  SkillCopy copy;      ///< Without a body.
  bool named = false;  ///< By the tool call.
  Instructions text;
  std::size_t lines_shown = 0;
};

bool has_changed_since(const fs::path& file, Timestamp time) {
  std::error_code error;
  const auto written = fs::last_write_time(file, error);
  const std::chrono::milliseconds since(current_time() - time);
  return !error && written > fs::file_time_type::clock::now() - since;
}

class ReadFinder {
 public:
  ReadFinder(const ContextItem& item, Timestamp time, const SessionState& state,
             const SkillLocations& locations)
      : item_(item), time_(time), state_(state), locations_(locations) {}

  std::vector<ObservedSkill> run() && {
    for (const std::string& pattern : item_.files.value_or(std::vector<std::string>())) {
      const fs::path path = state_.session.directory / fs::path(pattern);
      add_named(path);
      for (const fs::path& match : expand_pattern(path)) add_named(match);
    }
    for (const Skill& skill : locations_.catalog->all()) {
      if (printed_.has_any(skill.fingerprint)) add_skill(skill.path, false);
    }
    // Namesakes and copies share lines, which go to the file that explains the output best.
    std::ranges::stable_sort(files_, std::greater(), [](const ReadFile& file) {
      return std::pair(file.lines_shown, file.named);
    });
    for (ReadFile& file : files_) {
      if (std::optional<ObservedSkill> found = skill_in(file)) found_.push_back(std::move(*found));
    }
    return std::move(found_);
  }

  /// For a folder that does not answer, so that no file can say which lines are a skill's.
  std::vector<ObservedSkill> run_without_files() && {
    for (const fs::path file : item_.files.value_or(std::vector<std::string>())) {
      const auto& all = locations_.catalog->all();
      const auto skill = std::ranges::find(all, file.lexically_normal().native(), &Skill::path);
      if (skill != all.end() && !skill->header.one_shot && goes_past_header_of(skill->name()))
        add_uncaptured(skill->name(), skill->real_path);
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is_offered(const fs::path& real) const {
    std::error_code error;
    const Catalog& catalog = *locations_.catalog;
    // A host may take a file there that the catalog does not, such as one with no description.
    const auto is_its_root = [&](const std::string& root) {
      return fs::equivalent(root, real.parent_path().parent_path(), error);
    };
    const auto has_it = [&](const fs::path& folder) {
      return is_inside(fs::weakly_canonical(folder, error), real);
    };
    return std::ranges::count(catalog.all(), real.native(), &Skill::real_path) > 0 ||
           std::ranges::any_of(catalog.searched(), is_its_root) ||
           std::ranges::any_of(locations_.private_folders, has_it);
  }

  void add_named(const fs::path& path) {
    std::error_code error;
    const std::string real = fs::canonical(path, error);
    if (error) return;
    if (ascii_lower(path.filename().native()) == "skill.md") {
      if (state_.work.find_by_path(real) != nullptr || is_offered(real)) add_skill(path, true);
      return;
    }
    for (const LoadedSkill& skill : state_.work.skills) {
      const std::string& folder = skill.copy.folder;
      if (folder.empty() || !real.starts_with(folder + '/') || skill.copy.one_shot) continue;
      add({.name = skill.copy.name + real.substr(folder.size()),
           .path = real,
           .observed = Observed{.form = Form::document}},
          true);
    }
  }

  void add_skill(const fs::path& path, bool named) {
    std::error_code error;
    add({.name = path.parent_path().filename(),
         .path = fs::canonical(path, error),
         .folder = fs::canonical(path.parent_path(), error),
         .observed = Observed()},
        named);
  }

  void add(SkillCopy copy, bool named) {
    const auto is_it = [&](const ReadFile& file) { return file.copy.path == copy.path; };
    if (files_.size() == most_files_tried || std::ranges::any_of(files_, is_it)) return;
    std::optional<Instructions> text = read_instructions(copy.path);
    // Reading a one-shot skill is not invoking it.
    if (!text || text->one_shot) return;
    if (!copy.folder.empty() && !text->name.empty()) copy.name = text->name;
    const std::size_t shown = printed_.find(lines_of(text->text)).places.size();
    if (named && !copy.folder.empty() && shows_another_text_of(copy, text->body)) {
      add_uncaptured(copy.name, copy.path);
    } else if (shown > 0) {
      files_.push_back({std::move(copy), named, std::move(*text), shown});
    }
  }

  /// Whether the output has the skill in another layout than its file, or as the file was before.
  [[nodiscard]] bool shows_another_text_of(const SkillCopy& skill, std::string_view body) const {
    const std::vector<std::string_view> lines = lines_of(body);
    const OutputLines::Match match = printed_.find(lines);
    return is_garbled_in(output_, lines, match.shown) ||
           (match.places.empty() && goes_past_header_of(skill.name) &&
            has_changed_since(skill.path, time_));
  }

  [[nodiscard]] bool goes_past_header_of(const std::string& name) const {
    const std::size_t end = output_.find("\n---", output_.find("name: " + name));
    return end != std::string::npos && trim(output_.substr(end)).size() > shortest_part;
  }

  void add_uncaptured(const std::string& name, const std::string& path) {
    const auto is_it = [&](const ObservedSkill& each) { return each.skill.copy.path == path; };
    if (state_.work.find_by_path(path) != nullptr || std::ranges::any_of(found_, is_it)) return;
    SkillCopy copy = uncaptured_skill(name);
    copy.path = path;
    found_.push_back({{.copy = std::move(copy), .first_given = time_, .last_given = time_}});
  }

  std::optional<ObservedSkill> skill_in(ReadFile& file) {
    const std::vector<std::string_view> lines = lines_of(file.text.body);
    const OutputLines::Match match = printed_.find(lines_of(file.text.text));
    std::vector<bool> shown(match.shown.end() - std::ssize(lines), match.shown.end());
    const LoadedSkill* known = state_.work.find_by_path(file.copy.path);
    if (known != nullptr && known->copy.form() == Form::uncaptured) known = nullptr;
    if (!is_a_read(file, lines, shown, known)) return std::nullopt;
    printed_.claim(match);

    const std::vector<bool> shown_here = shown;
    if (known != nullptr && known->copy.is_partial()) {
      const std::array<std::string_view, 1> earlier{known->copy.body};
      const std::vector<bool> before = OutputLines(earlier).find(lines).shown;
      for (std::size_t i = 0; i < shown.size(); ++i) shown[i] = shown[i] || before[i];
    }
    const bool partial = std::ranges::count(shown, false) > 0;
    SkillCopy& copy = file.copy;
    copy.body = partial ? excerpt(file.text.body, shown) : file.text.body;
    copy.observed = {
        .form = copy.form(), .partial = partial, .source = source_digest(file.text.body)};
    if (known != nullptr && !known->copy.is_partial()) {
      // A part adds nothing to the whole, and a host that restores its own text keeps to that.
      const bool differs = known->copy.body != copy.body;
      if (partial || time_ <= known->last_given || (differs && known->host_copy != HostCopy::none))
        return std::nullopt;
      if (!differs) copy = known->copy;
    }
    if (known != nullptr && known->copy.body == copy.body && time_ <= known->last_given)
      return std::nullopt;
    if (!copy.folder.empty() && copy.files.empty() && copy.scripts.empty()) list_resources(copy);
    const Timestamp time = std::max(time_, known != nullptr ? known->last_given : 0);
    return ObservedSkill{{.copy = std::move(copy), .first_given = time, .last_given = time},
                         shown == shown_here};
  }

  /// A file that the call does not name may merely be quoted, so more of it must be there.
  [[nodiscard]] bool is_a_read(const ReadFile& file, std::span<const std::string_view> lines,
                               const std::vector<bool>& shown, const LoadedSkill* known) const {
    std::size_t count = 0;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      count += shown[i] ? 1U : 0U;
      bytes += shown[i] ? lines[i].size() : 0;
    }
    if (count == 0) return false;
    if (count == lines.size() || known != nullptr) return true;
    return bytes >= shortest_part && (file.named || 2 * count >= printed_.size());
  }

  const ContextItem& item_;
  Timestamp time_;
  const SessionState& state_;
  const SkillLocations& locations_;
  std::string output_ = with_line_feeds(item_.text.value_or(""));
  std::array<std::string_view, 1> texts_{output_};
  OutputLines printed_{texts_};
  std::vector<ReadFile> files_;
  std::vector<ObservedSkill> found_;
};

}  // namespace

std::vector<ObservedSkill> skills_read_in(const ContextItem& item, Timestamp time,
                                          const SessionState& state,
                                          const SkillLocations& locations, Disk disk) {
  ReadFinder finder(item, time, state, locations);
  return disk == Disk::answers ? std::move(finder).run() : std::move(finder).run_without_files();
}

std::vector<std::string> skills_seen_in(std::span<const ContextItem> items, const Work& work,
                                        const Workspace& workspace) {
  std::vector<std::string> paths;
  std::vector<std::string_view> outputs;
  for (const ContextItem& item : items) {
    if (item.seen_as == Channel::output) {
      if (item.text) outputs.emplace_back(*item.text);
    } else if (const LoadedSkill* skill =
                   item.seen_as ? workspace.find_loaded(work, item) : nullptr) {
      paths.push_back(skill->copy.path);
    }
  }
  const OutputLines printed(outputs);
  for (const LoadedSkill& skill : work.skills) {
    if (printed.holds(skill.copy.body)) paths.push_back(skill.copy.path);
  }
  return paths;
}

}  // namespace reprise
