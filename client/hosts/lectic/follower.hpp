// Reports what a conversation has gained since the last hook. Unlike a transcript it does not only
// grow: the user may change any part of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <boost/describe.hpp>

#include "client/hook/daemon.hpp"
#include "client/hosts/lectic/reader.hpp"
#include "client/transcript/cursor.hpp"
#include "proto/event_methods.hpp"

namespace reprise::hosts::lectic {

/// The cursor of a conversation.
struct Position {
  std::optional<std::int64_t> rows;    ///< How many have been reported.
  std::optional<std::string> digest;   ///< Of those rows.
  std::optional<std::int64_t> resets;  ///< The user's, among them.
  std::optional<std::int64_t> length;  ///< MESSAGES_LENGTH at the last message.
  std::optional<std::int64_t> run;     ///< The Lectic process that sent it.
  std::optional<bool> summary_requested;
};
BOOST_DESCRIBE_STRUCT(Position, (), (rows, digest, resets, length, run, summary_requested))

/// One session, for the length of one hook. It is run by `run_session`.
class Follower {
 public:
  /// Fetches the cursor.
  Follower(Daemon& daemon, SessionRef session, Timestamp now);

  /// Adds the events of the new rows. Nothing is read if the daemon has not answered.
  void read_on(const Rows& rows);
  /// Says what the context holds, so that what it has lost is owed again.
  void add_context(const Rows& rows);
  /// Adds an event of this hook's own.
  void add(event::Any what);

  /// Nothing if the daemon did not take it.
  std::optional<Replay> send(Take take);

  [[nodiscard]] bool is_new() const { return has_cursor_ && !known_.directory; }

  Position position;

 private:
  void add_row(const Rows& rows, std::size_t index);
  std::optional<Replay> report(ReportEvents::Params params);

  Daemon& daemon_;
  SessionRef session_;
  Timestamp now_;
  GetCursor::Result known_;
  bool has_cursor_ = false;
  Cursor unused_;  ///< A call and its result are read together, so the batch's notes need not last.
  Batch batch_{unused_};
};

}  // namespace reprise::hosts::lectic
