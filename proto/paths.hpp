// Where Reprise keeps its things. client/js/paths.js follows the same rules.
#pragma once

#include <string_view>

#include "base/os/environment.hpp"

namespace reprise {

struct Paths {
  fs::path socket;
  /// The user named the socket, so its folder is theirs to choose and need not be private.
  bool socket_is_explicit = false;
  fs::path state;  ///< This machine's folder.
  fs::path settings;
  fs::path shared_state;  ///< The home's folder, which is `state` or holds it.

  /// Without XDG_STATE_HOME, it follows a signpost, unless the usual state folder is the one in
  /// use.
  static Paths from_environment();

  /// Takes `shared_state` for this machine unless another has, and settles `state`. A daemon must
  /// do this before it opens the database.
  void claim_state();

  /// If the state is not in its usual folder, leaves links to it and to the settings there, for a
  /// program that is started without the XDG variables. It may fail silently.
  void leave_signpost() const;

  /// The daemon listens here too, for callers that share its home but not its runtime folder.
  [[nodiscard]] fs::path second_socket() const { return state.parent_path() / "reprise.sock"; }

  [[nodiscard]] fs::path database() const { return state / "state.db"; }
  [[nodiscard]] fs::path rules() const { return state / "rules.json"; }
  [[nodiscard]] fs::path lock() const { return state / "daemon.lock"; }
  [[nodiscard]] fs::path spool() const { return state / "spool"; }
  [[nodiscard]] fs::path awaited_version() const { return state / "awaited-version"; }
};

}  // namespace reprise
