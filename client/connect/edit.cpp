#include "client/connect/edit.hpp"

#include <fstream>
#include <stdexcept>

#include <fmt/core.h>

#include "base/os/file.hpp"

namespace reprise {
namespace {

/// A host may keep its history among its settings.
constexpr std::size_t largest_settings = std::size_t{512} << 20U;

/// Runs `rewrite`, with the file's name before any complaint, which begins with a line or a space.
std::string rewritten(const fs::path& file, const std::function<std::string()>& rewrite) {
  try {
    return rewrite();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{}:{}; it was left as it is", file.string(), error.what()));
  }
}

/// Where a symlink leads, even to a file that is not there yet.
fs::path target_of(fs::path file) {
  for (int links = 0; links < 40 && fs::is_symlink(file); ++links) {
    file = file.parent_path() / fs::read_symlink(file);
  }
  return file;
}

/// A file that is mounted by itself, as into a container, can be neither replaced nor removed.
void write_in_place(const fs::path& file, const std::string& bytes) {
  std::ofstream stream(file, std::ios::in | std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) throw FileError(file);
  fs::resize_file(file, bytes.size());
}

void write_result(const Edit& edit, const fs::path& target) {
  if (edit.after) {
    try {
      replace_file(target, *edit.after,
                   edit.before ? fs::status(target).permissions() : private_file);
    } catch (const FileError& error) {
      if (error.code() != std::errc::device_or_resource_busy) throw;
      write_in_place(target, *edit.after);
    }
    return;
  }
  std::error_code error;
  fs::remove(target, error);
  if (error == std::errc::device_or_resource_busy) return write_in_place(target, edit.remainder);
  if (error) throw fs::filesystem_error("cannot remove", target, error);
  const fs::path folder = target.parent_path();
  if (!edit.users_own && !fs::is_symlink(folder) && fs::is_empty(folder)) fs::remove(folder, error);
}

}  // namespace

bool Edit::is_refused() const {
  return changes() && is_read_only(target_of(file));
}

std::optional<std::string> read_if_present(const fs::path& file) {
  try {
    return read_file(file, largest_settings);
  } catch (const FileError& error) {
    if (error.missing()) return std::nullopt;
    throw;
  }
}

Edit adding(const fs::path& file, const Rewriter& rewriter) {
  Edit edit{.file = file, .before = read_if_present(file)};
  edit.after = rewritten(file, [&] { return rewriter.add(edit.before.value_or(rewriter.empty)); });
  edit.addition = rewriter.add(rewriter.empty);
  edit.is_original = edit.before && rewriter.remove(*edit.before) == *edit.before;
  edit.has_altered_entries = edit.before && !edit.is_original && edit.changes();
  return edit;
}

Edit removing(const fs::path& file, const Rewriter& rewriter) {
  Edit edit{.file = file, .before = read_if_present(file)};
  if (!edit.before) return edit;
  edit.after = rewritten(file, [&] { return rewriter.remove(*edit.before); });
  if (!edit.changes()) return edit;
  edit.remainder = edit.after.value_or("");

  try {
    edit.has_altered_entries = rewriter.add(*edit.before) != *edit.before;
  } catch (const std::runtime_error&) {
    edit.has_altered_entries = true;
  }

  // Removing cannot tell an empty list that the user had from one that was added. The original can.
  const std::optional<std::string> original = read_if_present(backup_of(file));
  try {
    const std::string round_trip = rewriter.remove(rewriter.add(original.value_or(rewriter.empty)));
    if (round_trip == edit.after) edit.after = original;
  } catch (const std::runtime_error&) {
    return edit;  // A spoilt backup is no help.
  }
  return edit;
}

void apply(const Edit& edit) {
  if (!edit.changes()) return;
  const fs::path target = target_of(edit.file);
  const fs::path backup = backup_of(edit.file);
  if (read_if_present(edit.file) != edit.before) {
    throw std::runtime_error(fmt::format(
        "{} has changed just now, so it was left as it is; try again", edit.file.string()));
  }
  if (edit.is_refused()) throw std::runtime_error(edit.file.string() + " is read-only");
  if (edit.has_altered_entries && edit.before)
    replace_file(altered_copy_of(edit.file), *edit.before, private_file);
  fs::create_directories(target.parent_path());
  if (edit.is_original && edit.before) replace_file(backup, *edit.before, private_file);
  const auto drop_needless_backup = [&] {
    if (const auto kept = read_if_present(backup); kept && kept == read_if_present(target))
      fs::remove(backup);
  };
  try {
    write_result(edit, target);
  } catch (const std::runtime_error&) {
    drop_needless_backup();
    throw;
  }
  drop_needless_backup();
}

void revert(const Edit& edit) {
  apply(
      {.file = edit.file, .before = edit.after, .after = edit.before, .users_own = edit.users_own});
}

fs::path backup_of(const fs::path& file) {
  return file.string() + ".before-reprise";
}

fs::path altered_copy_of(const fs::path& file) {
  return file.string() + ".before-last-change";
}

}  // namespace reprise
