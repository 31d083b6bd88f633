// The `pins.*` methods. Each names a `session`, or a `directory` for its project.
#pragma once

#include <string_view>

#include <boost/describe/enum.hpp>

#include "proto/fact.hpp"

namespace reprise {

enum class Author : std::uint8_t { user, model, repository };
BOOST_DESCRIBE_ENUM(Author, user, model, repository)

enum class PinScope : std::uint8_t { project, session, global };
BOOST_DESCRIBE_ENUM(PinScope, project, session, global)

/// The tool calls that a pin holds. Each list has patterns.
struct Trigger {
  std::vector<std::string> commands;
  std::vector<std::string> edits;
  bool block = false;  ///< Otherwise it reminds, once between two compactions.

  bool operator==(const Trigger&) const = default;
};
BOOST_DESCRIBE_STRUCT(Trigger, (), (commands, edits, block))

/// What the model is told of a call that is held begins with this.
inline constexpr std::string_view held_mark = "Reprise has held this call";

struct PinInfo {
  std::string name;
  PinScope scope = PinScope::project;
  Author author = Author::user;
  std::optional<std::string> text;  ///< For a file: what it holds now.
  std::optional<std::string> file;
  std::int64_t tokens = 0;
  std::optional<std::string> problem;  ///< Why its file is not used.
  std::optional<Trigger> before;
  std::optional<std::int64_t> held;  ///< How many calls it has held, if it has a trigger.
};
BOOST_DESCRIBE_STRUCT(PinInfo, (), (name, scope, author, text, file, tokens, problem, before, held))

struct SetPin {
  static constexpr std::string_view method = "pins.set";
  struct Params {
    std::optional<SessionRef> session;
    std::optional<std::string> directory;
    std::optional<std::string> name;  ///< Replaces a pin of that name. Made up if missing.
    std::optional<std::string> text;
    std::optional<std::string> file;
    std::optional<Author> author;
    std::optional<bool> global;  ///< For all projects. It needs a `directory` too.
    std::optional<Trigger> before;
  };
  struct Result {
    PinInfo pin;
  };
};
BOOST_DESCRIBE_STRUCT(SetPin::Params, (),
                      (session, directory, name, text, file, author, global, before))
BOOST_DESCRIBE_STRUCT(SetPin::Result, (), (pin))

struct RemovePin {
  static constexpr std::string_view method = "pins.remove";
  struct Params {
    std::optional<SessionRef> session;
    std::optional<std::string> directory;
    std::string name;
    std::optional<Author> author;
    std::optional<bool> global;
  };
  using Result = Nothing;
};
BOOST_DESCRIBE_STRUCT(RemovePin::Params, (), (session, directory, name, author, global))

struct ListPins {
  static constexpr std::string_view method = "pins.list";
  struct Params {
    std::optional<SessionRef> session;
    std::optional<std::string> directory;
    /// Global pins are listed only on request, since a client of 0.1.0 cannot read their scope.
    std::optional<bool> with_global;
    std::optional<bool> as_typed;     ///< For the session's own model, which gets no masks.
    std::optional<bool> with_shared;  ///< With those whose author is the repository.
  };
  struct Result {
    std::vector<PinInfo> pins;      ///< Global ones, the project's, the session's; oldest first.
    std::int64_t total_tokens = 0;  ///< The most that they may come to.
  };
};
BOOST_DESCRIBE_STRUCT(ListPins::Params, (),
                      (session, directory, with_global, as_typed, with_shared))
BOOST_DESCRIBE_STRUCT(ListPins::Result, (), (pins, total_tokens))

/// A tool call matches these pins. The answer says which of them hold it.
struct HoldCall : FactMethod {
  static constexpr std::string_view method = "session.hold";
  struct Params {
    SessionRef session;
    std::vector<std::int64_t> pins;  ///< Their ids.
    bool block = false;
    /// A digest of the call. With it, a reminder also holds other calls until the model has seen
    /// it.
    std::optional<std::string> digest;
  };
  struct Result {
    std::vector<std::int64_t> holding;
  };
};
BOOST_DESCRIBE_STRUCT(HoldCall::Params, (), (session, pins, block, digest))
BOOST_DESCRIBE_STRUCT(HoldCall::Result, (), (holding))

}  // namespace reprise
