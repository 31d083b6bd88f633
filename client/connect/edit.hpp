// A change to one of a host's files. It is worked out first, so that it can be shown, or refused,
// before anything is written.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace reprise {

struct Edit {
  std::filesystem::path file;
  std::optional<std::string> before;  ///< Nothing: there is no such file.
  std::optional<std::string> after;
  bool users_own = true;     ///< False for a file that is wholly Reprise's.
  bool is_original = false;  ///< `before` is the user's file without Reprise's entries.
  /// `before` has entries of Reprise's that `connect` would not write again as they are.
  bool has_altered_entries = false;
  std::string
      addition;  ///< Reprise's entries alone, as a file of this kind, for the user to paste.
  std::string remainder;  ///< What is left in a file that is to go, but cannot be removed.

  [[nodiscard]] bool changes() const { return before != after; }
  /// It would change a file that is read-only, as one under Nix is.
  [[nodiscard]] bool is_refused() const;
};

/// The file's bytes, or nothing if it does not exist. Throws FileError.
std::optional<std::string> read_if_present(const std::filesystem::path& file);

/// How to put Reprise's entries into a file's text and take them out. Both throw if they cannot.
struct Rewriter {
  std::function<std::string(const std::string&)> add;
  std::function<std::string(const std::string&)> remove;
  std::string empty;  ///< What a file that does not exist stands for.
};

Edit adding(const std::filesystem::path& file, const Rewriter& rewriter);

/// Gives back the original bytes if nothing else has changed since the entries were added.
Edit removing(const std::filesystem::path& file, const Rewriter& rewriter);

/// Writes through a symlink, in one step unless the file is a mount point, and keeps the file's
/// permissions. An original is kept as a backup, until the file is the same again. Throws if the
/// file is no longer `before`.
void apply(const Edit& edit);

/// Takes back an edit that has been applied.
void revert(const Edit& edit);

std::filesystem::path backup_of(const std::filesystem::path& file);

/// Where `apply` keeps a file with altered entries.
std::filesystem::path altered_copy_of(const std::filesystem::path& file);

}  // namespace reprise
