#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

namespace reprise {

enum class Form : std::uint8_t {
  skill,
  command,     ///< It has no folder, and may have no file.
  document,    ///< A skill's reference file, or a subfolder's instructions. It ranks below skills.
  uncaptured,  ///< Only its name is known.
};
BOOST_DESCRIBE_ENUM(Form, skill, command, document, uncaptured)

/// What is known of a text that was taken from a host's record. It is stored as JSON.
struct Observed {
  Form form = Form::skill;
  bool partial = false;    ///< The model saw only some lines of the file.
  bool filled_in = false;  ///< The text is not the file's, so it may hold arguments.
  /// The host loaded it though its rules deny it, as it does for a skill that the user types.
  bool despite_rules = false;
  /// A digest of the file's body that the text was made from. Unset if it has no file.
  std::optional<std::string> source;
  /// For a host that restores it: the characters before the body in that host's copy.
  std::optional<std::int64_t> host_lead;

  bool operator==(const Observed&) const = default;
};
BOOST_DESCRIBE_STRUCT(Observed, (), (form, partial, filled_in, despite_rules, source, host_lead))

/// A skill as it was at one moment: all that is needed to give it to a model, now or later.
struct SkillCopy {
  std::string name;
  /// What identifies it: the real path of its file, or "name:" and its name if it has none.
  std::string path;
  std::string folder;  ///< The real path of its folder. Empty for all but the form `skill`.
  std::string body;
  std::vector<std::string> scripts;  ///< Executable files, relative to the folder and sorted.
  std::vector<std::string> files;    ///< The other files.
  bool one_shot = false;
  bool crlf = false;                 ///< The file has Windows line ends, though `body` never does.
  std::optional<Observed> observed;  ///< Unset for a copy from the disk.

  bool operator==(const SkillCopy&) const = default;

  [[nodiscard]] Form form() const { return observed ? observed->form : Form::skill; }
  [[nodiscard]] bool is_partial() const { return observed && observed->partial; }
  [[nodiscard]] bool has_file() const { return path.starts_with('/'); }
};

}  // namespace reprise
