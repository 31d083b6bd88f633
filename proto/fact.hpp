// What every call about a session shares.
//
// A method is a struct with its name, `Params` and `Result`. One that derives from `FactMethod`
// reports something that happened: it may be a session's first call, it takes the `Delivery` fields
// beside its own, and a client spools it when the daemon does not answer.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/json/value.hpp>

#include "base/os/clock.hpp"

namespace reprise {

/// Where one run of a host has its skills.
struct HostSetup {
  /// Its variables that name a folder, each as `NAME=value`. Unset: the daemon's own count.
  std::optional<std::vector<std::string>> variables;
  /// Skills that the host has found in places of its own. They win their names.
  std::optional<std::vector<std::string>> folders;
  /// The sources that the user has turned off in the host.
  std::optional<std::vector<std::string>> without_sources;

  bool operator==(const HostSetup&) const = default;
};
BOOST_DESCRIBE_STRUCT(HostSetup, (), (variables, folders, without_sources))

/// `host` and `id` identify a session. The rest is kept until a call changes it.
struct SessionRef {
  std::string host;
  std::string id;
  std::optional<std::string> directory;  ///< Absolute. Needed on first sight.
  std::optional<std::string> parent;
  std::optional<boost::json::value> model;
  std::optional<std::string> agent;
  std::optional<std::int64_t> context_window;  ///< 0 says that it is no longer known.
  std::optional<bool> superpowers;
  /// Globs for the skills that the host denies. The last match wins, a leading `!` allows, and
  /// a leading `/` makes it the path of one skill's file.
  std::optional<std::vector<std::string>> denied_skills;
  /// The skills that the host describes to the model by itself, where the adapter can tell.
  std::optional<std::vector<std::string>> listed_skills;
  /// False if the host does not trust the directory. Its skills are then not offered.
  std::optional<bool> trusted;
  /// The adapter's own notes, such as how far it has read a transcript. `session.get` has them.
  std::optional<boost::json::value> bookmark;
  /// True if `directory` may be wherever the model has gone. It then counts only on first sight, in
  /// another worktree, and once the session's own is gone.
  std::optional<bool> keep_directory;
  std::optional<HostSetup> setup;
  /// The name under which the model has the `recall` tool. Empty if it no longer has.
  std::optional<std::string> recall_tool;
  std::optional<std::int64_t> compacts_at;  ///< The context size at which the host compacts.
  /// The host does not save this run, so the session is kept in memory, and is never spooled.
  std::optional<bool> unsaved;
  std::optional<bool> attended;  ///< False for a run that no person follows, such as a script's.
  /// That of the continuation which the host was started with. It counts only for this call.
  std::optional<std::string> ticket;
};
BOOST_DESCRIBE_STRUCT(SessionRef, (),
                      (host, id, directory, parent, model, agent, context_window, superpowers,
                       denied_skills, listed_skills, trusted, bookmark, keep_directory, setup,
                       recall_tool, compacts_at, unsaved, attended, ticket))

/// The variable in which `reprise continue -- COMMAND` gives a host its ticket.
inline constexpr const char* ticket_variable = "REPRISE_CONTINUE";

struct Delivery {
  /// Unique for the call. Sending it again returns the same answer.
  std::optional<std::string> call;
  /// False when the answer will not reach the model, so its payload is still owed.
  std::optional<bool> deliver;
  /// When the fact happened, for one that may arrive late.
  std::optional<Timestamp> at;
  /// Where a host caps one injection: take only this part, counted from 1.
  std::optional<std::int64_t> part;
  /// Or only the first part that is still owed.
  std::optional<bool> next_part;
};
BOOST_DESCRIBE_STRUCT(Delivery, (), (call, deliver, at, part, next_part))

struct FactMethod {};

template <class Method>
concept ReportsFact = std::derived_from<Method, FactMethod>;

struct SessionParams {
  SessionRef session;
};
BOOST_DESCRIBE_STRUCT(SessionParams, (), (session))

/// The parameters of a fact that says nothing more than its method does.
struct EventParams {
  SessionRef session;
  std::optional<std::string> key;
};
BOOST_DESCRIBE_STRUCT(EventParams, (), (session, key))

/// The answer to a fact that has no payload.
struct Receipt {
  std::int64_t epoch = 0;
  bool repeat = false;
};
BOOST_DESCRIBE_STRUCT(Receipt, (), (epoch, repeat))

struct Nothing {};
BOOST_DESCRIBE_STRUCT(Nothing, (), ())

}  // namespace reprise
