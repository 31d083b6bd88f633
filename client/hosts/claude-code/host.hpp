#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::claude_code {

extern const HostProfile profile;
extern const Adapter adapter;
extern const RecordFormat format;
extern const Connector connector;

/// The user's own.
fs::path settings_file();
EntryPlace recall_permission();

fs::path managed_folder();

/// The user's, those from the project's root down to `directory`, and the managed ones. A later
/// file wins.
std::vector<fs::path> settings_files(const fs::path& directory, const Environment& variables,
                                     const Files& files);

/// Only some of the hooks are told these.
struct Model {
  std::string id;
  std::int64_t window = 0;
  bool operator==(const Model&) const = default;
};
BOOST_DESCRIBE_STRUCT(Model, (), (id, window))

SkillPolicy policy(const fs::path& directory, const Model& model, const Environment& variables,
                   const Files& files);

std::vector<PluginFolder> find_plugins(const PluginSearch& search);

}  // namespace reprise::hosts::claude_code
