// What the user has said in a session.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "proto/pin_methods.hpp"
#include "proto/session_queries.hpp"
#include "proto/user_words.hpp"

namespace reprise {

/// All that it takes to put a session's pin back.
struct RemovedPin {
  std::string name;
  Author author = Author::user;
  std::optional<std::string> text;
  std::optional<std::string> file;
  std::string real_path;
  std::optional<Trigger> before;

  bool operator==(const RemovedPin&) const = default;
};
BOOST_DESCRIBE_STRUCT(RemovedPin, (), (name, author, text, file, real_path, before))

enum class MessageForm : std::uint8_t {
  prompt,
  answer,  ///< These three were said in a dialog.
  approval,
  refusal,
  shell_command,
  plan,            ///< The model wrote it, and the user approved it.
  earlier_answer,  ///< Of the agent whose work the session has taken over.
};
BOOST_DESCRIBE_ENUM(MessageForm, prompt, answer, approval, refusal, shell_command, plan,
                    earlier_answer)

enum class TurnEnding : std::uint8_t {
  answered,    ///< By the model. The work may not be done for all that.
  stopped,     ///< By the user.
  unfinished,  ///< By an error, a limit, or the end of the host.
};
BOOST_DESCRIBE_ENUM(TurnEnding, answered, stopped, unfinished)

/// A message as it is reported, with what it was about.
struct ReportedMessage {
  UserWords words;
  MessageForm form = MessageForm::prompt;
  std::optional<std::string> about;
};

/// The messages that are reported of a turn, and its end if that has been seen.
struct ReportedTurn {
  std::vector<ReportedMessage> messages;
  std::optional<TurnEnding> ending;
  bool led_to_work = false;
};

struct Message {
  std::string id;
  Timestamp at = 0;
  /// Masked. Empty if it has become a pin, was withdrawn or had no room: it is then still known, so
  /// that reading the host's record again does not bring it back.
  std::string text;
  std::string fingerprint;
  Fidelity fidelity = Fidelity::as_recorded;
  bool joins_turn = false;
  bool carried_over = false;       ///< From the session that this one continues.
  std::optional<std::string> pin;  ///< The name of the one that it set.
  std::optional<RemovedPin> unpinned;
  MessageForm form = MessageForm::prompt;
  std::optional<std::string> about;  ///< The model's question, or its call. Masked.
  std::optional<TurnEnding> ending;  ///< Of its turn, where that was seen.
  bool led_to_work = false;          ///< The model called tools in that turn.

  bool operator==(const Message&) const = default;
};

/// The last that the model wrote to the user in one turn. Masked.
struct Answer {
  Timestamp turn = 0;  ///< When that began.
  Timestamp at = 0;
  std::string text;

  bool operator==(const Answer&) const = default;
};
BOOST_DESCRIBE_STRUCT(Answer, (), (turn, at, text))

/// What only another agent needs, since a session's own host keeps it through a compaction.
struct Standing {
  std::vector<Answer> answers;      ///< Of the last two turns that had one, oldest first.
  std::optional<std::string> goal;  ///< Masked.

  bool operator==(const Standing&) const = default;

  void add(Answer answer);
};
BOOST_DESCRIBE_STRUCT(Standing, (), (answers, goal))

struct Words {
  std::vector<Message> messages;  ///< Oldest first.
  Timestamp turn_ended = 0;       ///< When the latest turn to end did.
  std::vector<UndoneTurns> undone;
  Standing standing;

  bool operator==(const Words&) const = default;

  /// The messages of the turn that is still running.
  [[nodiscard]] std::span<const Message> running_turn() const;

  /// For those of its messages that have no ending yet.
  void end_running_turn(TurnEnding ending);

  /// The same for the latest turn, whether or not the clock says that it is still running.
  void end_latest_turn(TurnEnding ending, bool led_to_work);

  /// The latest plan. May be null.
  [[nodiscard]] const Message* plan() const;

  /// Whether `message` is neither known nor from an undone turn.
  [[nodiscard]] bool is_news(const Message& message) const;

  /// Puts it in its place by time. When there is too much, the longest texts are cut first.
  void add(Message message);
};

/// `now` is for words without a time. The text is not masked yet.
Message message_from(const ReportedMessage& reported, Timestamp now);

}  // namespace reprise
