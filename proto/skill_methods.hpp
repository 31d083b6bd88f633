// The `skills.*` methods. A `name` may be `source:name` or `plugin:name`.
#pragma once

#include <string_view>

#include "proto/fact.hpp"
#include "proto/problem.hpp"
#include "proto/replay.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// Who asks for a skill. A model is refused one that only the user may invoke.
enum class Invoker : std::uint8_t { user, model };
BOOST_DESCRIBE_ENUM(Invoker, user, model)

struct SkillInfo {
  std::string name;
  std::string description;
  std::string source;
  std::string path;  ///< Of its SKILL.md.
  bool one_shot = false;
  std::vector<std::string> warnings;
};
BOOST_DESCRIBE_STRUCT(SkillInfo, (), (name, description, source, path, one_shot, warnings))

/// A usable skill that is shadowed by another or excluded by the settings.
struct HiddenSkill {
  std::string name;
  std::string source;
  std::string path;
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(HiddenSkill, (), (name, source, path, reason))

struct ListSkills {
  static constexpr std::string_view method = "skills.list";
  struct Params {
    std::string directory;
    std::optional<std::string> query;
    std::optional<std::string> host;  ///< Whose settings apply.
    std::optional<Invoker> invoker;
    std::optional<std::vector<std::string>> denied_skills;  ///< As in SessionRef.
    std::optional<HostSetup> setup;
    /// As in SessionRef. Unless it is set, as the latest session in the project has it.
    std::optional<bool> trusted;
    std::optional<std::int64_t> limit;  ///< Of `skills`, and of `hidden`.
  };
  struct Result {
    std::vector<SkillInfo> skills;
    std::vector<Problem> problems;
    std::vector<HiddenSkill> hidden;
    std::vector<std::string> searched;  ///< Folders, in order.
    std::optional<bool> trusted;        ///< False if the project's were left out.
  };
};
BOOST_DESCRIBE_STRUCT(ListSkills::Params, (),
                      (directory, query, host, invoker, denied_skills, setup, trusted, limit))
BOOST_DESCRIBE_STRUCT(ListSkills::Result, (), (skills, problems, hidden, searched, trusted))

struct SkillMatch {
  std::string name;
  double score = 0;
};
BOOST_DESCRIBE_STRUCT(SkillMatch, (), (name, score))

struct MatchSkills {
  static constexpr std::string_view method = "skills.match";
  struct Params {
    std::string directory;
    std::string text;
    std::optional<std::string> host;
    std::optional<HostSetup> setup;
    std::optional<bool> trusted;
  };
  struct Result {
    std::vector<SkillMatch> matches;  ///< At most five, the best first.
  };
};
BOOST_DESCRIBE_STRUCT(MatchSkills::Params, (), (directory, text, host, setup, trusted))
BOOST_DESCRIBE_STRUCT(MatchSkills::Result, (), (matches))

struct GetSkill {
  static constexpr std::string_view method = "skills.get";
  struct Params {
    std::string directory;
    std::string name;
    std::optional<std::string> host;
    std::optional<Invoker> invoker;
    std::optional<HostSetup> setup;
    std::optional<bool> trusted;
  };
  struct Result {
    SkillInfo skill;
    std::string folder;                ///< Its real path.
    std::vector<std::string> scripts;  ///< Executable files, relative to the folder.
    std::vector<std::string> files;    ///< The other files.
  };
};
BOOST_DESCRIBE_STRUCT(GetSkill::Params, (), (directory, name, host, invoker, setup, trusted))
BOOST_DESCRIBE_STRUCT(GetSkill::Result, (), (skill, folder, scripts, files))

struct ReadSkillFile {
  static constexpr std::string_view method = "skills.read";
  struct Params {
    std::string directory;
    std::string name;
    std::string file;
    std::optional<std::string> host;
    std::optional<HostSetup> setup;
    std::optional<bool> trusted;
  };
  struct Result {
    std::string text;
  };
};
BOOST_DESCRIBE_STRUCT(ReadSkillFile::Params, (), (directory, name, file, host, setup, trusted))
BOOST_DESCRIBE_STRUCT(ReadSkillFile::Result, (), (text))

struct LoadSkill : FactMethod {
  static constexpr std::string_view method = "skills.load";
  struct Params {
    SessionRef session;
    std::string name;
    std::optional<Invoker> invoker;
    std::optional<std::string> key;
  };
  using Result = Replay;
};
BOOST_DESCRIBE_STRUCT(LoadSkill::Params, (), (session, name, invoker, key))

struct ReportSkillLoaded : FactMethod {
  static constexpr std::string_view method = "skills.loaded";
  struct Params {
    SessionRef session;
    std::string name;
    std::optional<std::string> path;  ///< The skill's file or folder; it wins over the name.
    std::optional<std::string> key;
    std::optional<std::string> text;  ///< Its body as the host loaded it; it wins over the file's.
    /// The model only read the file. That counts for a skill which it was offered, and no other.
    std::optional<bool> by_reading;
    /// The user may only have written its name. That counts for one that the host lists.
    std::optional<bool> by_mention;
    /// The host has no record of the text. None is restored, and the model is told the name.
    std::optional<bool> uncaptured;
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportSkillLoaded::Params, (),
                      (session, name, path, key, text, by_reading, by_mention, uncaptured))

/// The texts that the model was given, as its host recorded them.
struct ReportObserved : FactMethod {
  static constexpr std::string_view method = "skills.observed";
  struct Params {
    SessionRef session;
    std::vector<ContextItem> given;  ///< Oldest first. Each has `seen_as` and `text`.
    /// All that the context holds now, for a host that removes text without compacting.
    std::optional<std::vector<ContextItem>> present;
    std::optional<std::string> key;
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportObserved::Params, (), (session, given, present, key))

struct UnloadSkill : FactMethod {
  static constexpr std::string_view method = "skills.unload";
  struct Params {
    SessionRef session;
    std::string name;
    std::optional<std::string> key;
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(UnloadSkill::Params, (), (session, name, key))

}  // namespace reprise
