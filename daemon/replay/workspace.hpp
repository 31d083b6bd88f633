// The skills and settings that apply to one host in one directory, for the length of one call.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/replay/live_settings.hpp"
#include "daemon/replay/offers.hpp"
#include "daemon/replay/places.hpp"
#include "daemon/session/planner.hpp"
#include "daemon/skills/library.hpp"
#include "daemon/store/database.hpp"
#include "proto/error.hpp"
#include "proto/session_facts.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {

/// Which of several skills a bare name means.
enum class Namesake : std::uint8_t { hosts_own, offered };

/// Whatever touches a file in here is a job.
class Workspace {
 public:
  /// What outlives a call.
  struct Services {
    BackgroundJobs& jobs;
    SkillLibrary& library;
    Offers& offers;
    const LiveSettings& settings;
  };

  Workspace(const Services& services, SearchScope scope, std::string project, Rescan rescan);

  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
  [[nodiscard]] const std::shared_ptr<const Catalog>& shared_catalog() const { return catalog_; }
  [[nodiscard]] bool is_trusted() const { return scope_.trusted; }
  [[nodiscard]] BackgroundJobs& jobs() const { return services_.jobs; }

  /// Whether the session is to get suggestions. If so, the catalog is ready to make them quickly.
  [[nodiscard]] bool prepare_suggestions() const;
  [[nodiscard]] const HostProfile& profile() const { return profile_; }
  /// Where the host has skills that only it offers: its plugins' and its built-in ones.
  [[nodiscard]] std::vector<fs::path> private_folders() const;
  /// It must not outlive this workspace.
  [[nodiscard]] PlanInputs plan_inputs(Database& db, const Session& session) const;

  /// The skill that `invoker` may use under `name`. Throws `unknown_skill`, with the reason.
  [[nodiscard]] const Skill& require(const std::string& name, Invoker invoker) const;

  /// Throws `unknown_skill` if the file has just become unusable.
  [[nodiscard]] SkillCopy copy_of(const Skill& skill) const;

  /// A skill that a host loaded by itself. By its path, it may be in a folder that only the host
  /// searches.
  [[nodiscard]] std::optional<SkillCopy> read(const ContextItem& item,
                                              Namesake meant = Namesake::hosts_own) const;

  /// The skill in `work` that `item` means. May be null.
  [[nodiscard]] const LoadedSkill* find_loaded(const Work& work, const ContextItem& item) const;

  [[nodiscard]] RpcError unknown_skill(const std::string& name) const;

 private:
  [[nodiscard]] std::optional<SkillCopy> copy_if_usable(const fs::path& path,
                                                        const std::string& project) const;
  [[nodiscard]] FileState state_of_file(const SkillCopy& skill) const;

  Services services_;
  SearchScope scope_;
  std::string project_;
  const Settings& settings_;
  const HostProfile& profile_;
  std::shared_ptr<const Catalog> catalog_;
};

/// Makes workspaces.
class Workspaces {
 public:
  Workspaces(Database& db, const Places& places, const Workspace::Services& services)
      : db_(db), places_(places), services_(services) {}

  [[nodiscard]] Workspace of(const Session& session, Rescan rescan = Rescan::if_changed) const;

  /// For a call's parameters.
  [[nodiscard]] Workspace at(const std::string& directory, const std::optional<std::string>& host,
                             const std::optional<HostSetup>& setup,
                             std::optional<bool> trusted) const;

 private:
  Database& db_;
  const Places& places_;
  Workspace::Services services_;
};

}  // namespace reprise
