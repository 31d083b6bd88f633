// Lectic as a summarizer. Given a conversation as it is, it would run that conversation's `:cmd[]`
// directives again and offer the model its tools. So it gets a new document instead.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/os/system.hpp"

namespace reprise {

/// Where a conversation's provider, model and account are configured, besides Lectic's own file.
struct LecticOrigin {
  std::string_view header;       ///< Its YAML header, if it is a Lectic conversation.
  std::string interlocutor;      ///< Empty for the default one.
  std::filesystem::path folder;  ///< Of its file. Empty for the working directory.
};

/// A document with one interlocutor, who has the origin's provider, model and account but no tools.
/// The conversation is in a code block, where nothing is a directive or a link. Throws
/// std::runtime_error if a configuration is not YAML.
std::string lectic_document(const LecticOrigin& origin, std::string_view conversation,
                            std::string_view request);

/// Lectic's folders, as `locate` reads them.
inline constexpr std::string_view lectic_config_place =
    is_macos ? "$LECTIC_CONFIG|~/Library/Preferences/lectic"
             : "$LECTIC_CONFIG|$XDG_CONFIG_HOME/lectic|~/.config/lectic";
inline constexpr std::string_view lectic_data_place =
    is_macos ? "$LECTIC_DATA|~/Library/Application Support/lectic"
             : "$LECTIC_DATA|$XDG_DATA_HOME/lectic|~/.local/share/lectic";

/// `$LECTIC_CONFIG` or its default.
std::filesystem::path lectic_config_folder();

}  // namespace reprise
