#pragma once

#include <optional>
#include <vector>

#include "daemon/replay/event_stream.hpp"
#include "daemon/tracker/tracker.hpp"

namespace reprise {

/// The events of one call. What they show of the work is gathered, and stored when an event about
/// the context needs it, since that loads the whole session.
class EventBatch {
 public:
  EventBatch(const EventStream::Handlers& handlers, Fact& fact, const ReportEvents::Params& params);

  /// Returns what its plans left out.
  std::vector<Omission> apply() &&;

 private:
  [[nodiscard]] bool is_repeat(const Event& event);
  void gather(Observations seen);
  void gather(ReportedMessage message);
  ReportedTurn& open_turn();
  Task& task();
  void store_words();
  void store_answers();
  void store_gathered();
  [[nodiscard]] bool keeps_words() const;

  /// Makes `fact_` stand for the current event, as if that had come by `method`.
  Fact& as_fact(std::string_view method);
  /// A hook has reported a compaction, and the record has shown neither it nor a request since.
  [[nodiscard]] bool awaits_compaction_row() const;

  /// Whether the current event is of a context that a later compaction has replaced.
  [[nodiscard]] bool is_past() const {
    return last_compaction_ != nullptr && event_ < last_compaction_;
  }

  void on(const event::Mark& mark);
  void on(const event::SessionDescribed& described);
  void on(const event::GoalChanged& goal);
  void on(const event::PromptSubmitted& prompt);
  void on(const event::Instructions& loaded);
  void on(const event::Injected& injected);
  void on(const event::Usage& usage);
  void on(const event::CompactionBegan& began);
  void on(const event::CompactionEnded& ended);
  void on(const event::CompactionFailed& failed);
  void on(const event::Summarized& summary);
  void on(const event::ContextTrimmed& trimmed);
  void on(const event::MessagesEdited& edited);
  void on(const event::Rewound& rewound);
  void on(const event::Forked& forked);
  void on(const event::Resumed& resumed);
  void on(const event::CallClaimed& claimed);
  void on(const event::RowSkipped& skipped);
  template <class AboutTheWork>
  void on(const AboutTheWork& /*what*/) {
    gather(tracker_.track(*event_, position_));
  }

  const EventStream::Handlers& handlers_;
  Database& db_;
  Fact& fact_;
  Session& session_;
  const ReportEvents::Params& params_;
  Timestamp now_;
  TrackerState state_;
  Tracker tracker_;

  const Event* event_ = nullptr;  ///< These three are of the current event.
  Timestamp position_ = 0;
  Timestamp row_before_ = 0;
  const Event* last_compaction_ = nullptr;  ///< It ends the contexts of all the events before it.

  std::optional<Task> task_;
  std::vector<ReportedTurn> turns_;
  Standing unstored_;
  std::vector<ContextItem> texts_;
  std::vector<ContextItem> restored_;  ///< By the host, for the first request after a compaction.
  std::vector<Omission> omitted_;
  bool has_usage_ = false;
};

}  // namespace reprise
