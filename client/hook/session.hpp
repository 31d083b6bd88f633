// One session, for the length of one hook: read the record on from the cursor, add what the hook
// itself has seen, and send both in one call, whose answer has what to inject.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/hook/adapter.hpp"
#include "client/hook/guard.hpp"
#include "client/hook/hook_input.hpp"
#include "client/setup/host_settings.hpp"
#include "client/transcript/cursor.hpp"
#include "client/transcript/reader.hpp"
#include "proto/event_methods.hpp"

namespace reprise {

/// Another hook has moved the cursor, so this one must start again.
struct CursorMoved : std::exception {};

/// An adapter derives from HookSessionWith, and is run by `run_session`.
class HookSession {
 public:
  HookSession(const HookSession&) = delete;
  HookSession& operator=(const HookSession&) = delete;
  HookSession(HookSession&&) = delete;
  HookSession& operator=(HookSession&&) = delete;
  virtual ~HookSession() = default;

  Output run();

  /// Reports what the record has gained. Of a subagent, only if the daemon knows it.
  void catch_up();

  /// The last few whose end was among the rows that were read. Their own last hooks may have found
  /// no daemon, and no later one reads their rows.
  [[nodiscard]] const std::vector<std::string>& ended_subagents() const { return ended_subagents_; }

 protected:
  /// `agent` makes the session a child. Throws if the input names no session.
  HookSession(const Hook& given, const HookInput& parsed, const HostProfile& host,
              std::string_view agent);

  /// Fetches the cursor. A hook that neither reads the record nor needs its notes leaves this out.
  void open(Patience patience);
  /// Reads the record's new rows. If they are many, it sends them as it goes, while there is time.
  void read_on();
  /// Reads on until `is_written`, for a host that writes late. It pauses at most so many times.
  void read_until(int most_pauses, const std::function<bool()>& is_written);

  /// Adds an event of this hook's own.
  void add(event::Any what, std::optional<std::string> id = {}, std::optional<Timestamp> at = {});
  /// Adds the prompt of this hook, and says where the host has its skills. Without a transcript,
  /// the words are taken from it too, and count once `accept_prompt` shows that no hook has
  /// blocked them.
  void add_prompt();
  void accept_prompt();
  /// Adds the tool call of this hook, and its result.
  void add_call(event::ToolResult result);

  /// The pins that the tool call of this hook matches, and whether they hold it.
  [[nodiscard]] std::vector<Rule> matching_rules() const;
  std::optional<Hold> guard(std::vector<Rule> rules);
  std::optional<Hold> guard() { return guard(matching_rules()); }

  enum class Claim : std::uint8_t { take, release };
  /// If `call`, with `tool_name` and `tool_input`, is of one of `reprise mcp`'s tools, claims it
  /// for this session, or lets go.
  void claim_mcp_call(Claim claim, const json::value& call);

  /// Sends what has been read and added. Nothing if the daemon did not take it, or if the record
  /// is not read to its end, since a replay would then be out of date.
  std::optional<ReportEvents::Result> send(Take take = Take::nothing,
                                           const Delivery& delivery = {});

  /// For the first replay after a compaction. If there is none, one that only tells the user so.
  [[nodiscard]] std::optional<Replay> or_failure_notice(std::optional<Replay> replay) const;

  /// From now on, calls say how the host is run, where it has its skills, and which it allows.
  void apply_policy();

  /// Whether the host has written nothing to a transcript, so that only its hooks show anything.
  [[nodiscard]] bool lacks_transcript() const;
  /// Whether the daemon has answered, and the record has been read to its end.
  [[nodiscard]] bool has_read_all() const { return has_cursor_ && !is_behind_; }
  [[nodiscard]] bool is_known() const { return known.directory.has_value(); }
  /// Where the host was started, unless that folder is gone.
  [[nodiscard]] fs::path directory() const;
  [[nodiscard]] std::string turn_id() const;
  [[nodiscard]] RecordFile record_at(fs::path file) const;

  const Hook& hook;
  const HookInput& input;
  SessionRef ref;
  GetCursor::Result known;
  Cursor cursor;

 private:
  // What is particular to a host.

  virtual Output handle_event() = 0;
  [[nodiscard]] virtual SkillPolicy read_policy() const = 0;
  /// Whether the user has told the host not to save this run.
  [[nodiscard]] virtual bool is_unsaved() const { return false; }
  [[nodiscard]] virtual std::optional<bool> is_attended() const { return hook.event.is_attended(); }
  [[nodiscard]] virtual std::optional<std::string> ticket() const {
    return ticket_in(hook.event.variables);
  }
  [[nodiscard]] virtual fs::path transcript() const { return input.field("transcript_path"); }
  /// The files, oldest first, that come after the cursor's and before `file` in the record.
  [[nodiscard]] virtual std::vector<fs::path> unread_before(const fs::path& /*file*/) const {
    return {};
  }
  virtual Reader& reader() = 0;
  /// Runs before each reading. It may add events, and move the cursor.
  virtual void before_reading() {}
  /// Sees each of the record's events before it is sent, and may change it.
  virtual void on_read(Event& /*event*/) {}

  [[nodiscard]] virtual json::value save_notes() const = 0;
  virtual void restore_notes(const json::value& saved) = 0;

  [[nodiscard]] event::ToolCall own_call() const;
  /// False if it stopped early.
  bool read_file(const fs::path& file, std::int64_t size);
  std::optional<ReportEvents::Result> report(ReportEvents::Params params, const Delivery& delivery);

  const HostProfile& profile_;
  std::string agent_;
  Batch batch_{cursor};
  std::vector<std::string> ended_subagents_;
  std::int64_t start_offset_ = 0;
  bool has_cursor_ = false;
  bool is_behind_ = false;
};

/// `Notes` is a described struct: what the host's hooks remember beside the reader's state.
template <class Notes>
class HookSessionWith : public HookSession {
 protected:
  using HookSession::HookSession;

  Notes notes;

 private:
  [[nodiscard]] json::value save_notes() const final { return encode(notes); }
  void restore_notes(const json::value& saved) final { notes = decode<Notes>(saved); }
};

/// `handle` makes a HookSession and runs it. It is called again if the cursor moves meanwhile.
Output run_session(const Hook& hook, const std::function<Output(const Hook&)>& handle);

/// The same for a host whose input names a subagent by `agent_id`.
template <class Session>
Output run_with_subagents(const Hook& hook, const HookInput& input) {
  return run_session(hook, [&input](const Hook& each) {
    Session session(each, input);
    Output output = session.run();
    for (const std::string& id : session.ended_subagents()) {
      HookInput of_subagent = input;
      of_subagent.value.as_object()["agent_id"] = id;
      Session(each, of_subagent).catch_up();
    }
    return output;
  });
}

}  // namespace reprise
