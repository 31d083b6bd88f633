// The skills and settings that apply to one host in one directory, for the length of one call.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/replay/live_settings.hpp"
#include "daemon/session/planner.hpp"
#include "daemon/skills/library.hpp"
#include "daemon/store/database.hpp"
#include "proto/error.hpp"
#include "proto/session_facts.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {

/// Which of several skills a bare name means.
enum class Namesake : std::uint8_t { hosts_own, offered };

class Workspace {
 public:
  Workspace(SkillLibrary& library, const LiveSettings& settings, Viewpoint viewpoint);

  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
  [[nodiscard]] const HostProfile& profile() const { return profile_; }
  /// Where the host has its settings and its plugins. Empty for one without a profile.
  [[nodiscard]] fs::path host_folder() const;
  /// It must not outlive this workspace.
  [[nodiscard]] PlanInputs plan_inputs(Database& db, const Session& session) const;

  /// The skill that `invoker` may use under `name`. Throws `unknown_skill`, with the reason.
  [[nodiscard]] const Skill& require(const std::string& name, Invoker invoker) const;

  /// Throws `unknown_skill` if the file has just become unusable.
  static SkillCopy copy_of(const Skill& skill);

  /// A skill that a host loaded by itself. By its path, it may be in a folder that only the host
  /// searches.
  [[nodiscard]] std::optional<SkillCopy> read(const ContextItem& item,
                                              Namesake meant = Namesake::hosts_own) const;

  /// The skill in `work` that `item` means. May be null.
  [[nodiscard]] const LoadedSkill* recall(const Work& work, const ContextItem& item) const;

  [[nodiscard]] RpcError unknown_skill(const std::string& name) const;

 private:
  Viewpoint viewpoint_;
  const Settings& settings_;
  const HostProfile& profile_;
  std::shared_ptr<const Catalog> catalog_;
};

/// Makes workspaces.
class Workspaces {
 public:
  Workspaces(SkillLibrary& library, const LiveSettings& settings)
      : library_(library), settings_(settings) {}

  [[nodiscard]] Workspace of(const Session& session) const;

  /// From a new look at the skill folders.
  [[nodiscard]] Workspace fresh(const Session& session) const;

  /// For a call's `directory`, `host` and `setup` parameters.
  [[nodiscard]] Workspace at(const std::string& directory, const std::optional<std::string>& host,
                             const std::optional<HostSetup>& setup) const;

 private:
  SkillLibrary& library_;
  const LiveSettings& settings_;
};

}  // namespace reprise
