// What the adapters share for a host that gives its hooks JSON and keeps a transcript: knowing the
// session, reading the transcript on from where the last hook stopped, and reporting what is new.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/hook/findings.hpp"
#include "client/hook/hook_input.hpp"
#include "client/hook/host_settings.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hook/tool_call.hpp"

namespace reprise {

/// A stretch of a transcript that was too long for one hook, and that later ones read in batches.
struct Backlog {
  std::string file;
  std::int64_t from = 0;
  std::int64_t to = 0;
  json::value own_bookmark;  ///< These two are as they stand at `from`.
  std::optional<std::vector<OpenCall>> calls;
};
BOOST_DESCRIBE_STRUCT(Backlog, (), (file, from, to, own_bookmark, calls))

/// The driver's part of a session's bookmark. The adapter's own members stand beside these.
struct DriverBookmark {
  std::optional<std::string> transcript;
  std::optional<std::int64_t> offset;  ///< Of the first row that has not been reported.
  std::optional<std::vector<OpenCall>> calls;
  std::optional<Backlog> backlog;
  /// Where the host has said that its transcript will be, until there is one to read.
  std::optional<std::string> promised;
  std::optional<std::string> turn;  ///< The last whose prompt was taken from its event.

  [[nodiscard]] std::string file() const { return transcript.value_or(promised.value_or("")); }
};
BOOST_DESCRIBE_STRUCT(DriverBookmark, (), (transcript, offset, calls, backlog, promised, turn))

/// One session, for the length of one hook. An adapter derives from DriverWith.
class Driver {
 public:
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  Driver(Driver&&) = delete;
  Driver& operator=(Driver&&) = delete;
  virtual ~Driver() = default;

  /// Handles the event, and then spends the time that is left on the backlog.
  Output run();

 protected:
  /// `agent` makes the session a child. Throws if the input names no session.
  Driver(const Hook& given, const HookInput& parsed, const HostProfile& host,
         std::string_view agent);

  // The steps that an adapter's events are made of.

  /// Fetches the bookmark, and what else the daemon knows.
  void look_up(Patience patience);

  /// From now on, facts say where the host has its skills, and which its settings allow.
  void apply_policy();

  /// Reports the transcript's new rows. If they are many, the older ones become the backlog.
  void catch_up();

  /// Reports a prompt's event. Without a transcript, its words are taken from there, and count once
  /// `turn_goes_on` or `turn_ended` shows that no hook has blocked them.
  std::optional<Replay> report_prompt(const Delivery& delivery = {});
  void turn_goes_on();

  /// For the end of a turn, when nothing can be injected. `read_on` stands in for `catch_up`.
  void turn_ended(const std::function<void()>& read_on = nullptr);

  /// For the first replay after a compaction. If there is none, one that only tells the user so.
  [[nodiscard]] std::optional<Replay> or_apology(std::optional<Replay> replay) const;

  /// What to tell the host's summarizer. Empty if the daemon does not answer.
  [[nodiscard]] std::string guidance() const;

  /// The tool call of this hook's event.
  [[nodiscard]] ToolCall tool_call(std::optional<bool> failed) const;

  /// Reports what a finished call says of the task.
  void tool_finished(const ToolCall& call);

  /// Whether the host has written nothing to a transcript, so that only its events show anything.
  [[nodiscard]] bool lacks_transcript() const { return position.offset.value_or(0) == 0; }

  /// For such a host: reports a tool's result from the event, if that may show a skill.
  void report_result(std::string_view tool, const json::value& arguments, std::string result);

  /// Reports the rewinds in `findings`, the texts that the model was given, and the thread.
  void report_given(const Findings& findings);

  enum class Claim : std::uint8_t { take, release };

  /// If the event's call is of one of `reprise mcp`'s tools, claims it for this session, or lets
  /// go.
  void claim_mcp_call(Claim claim) { claim_mcp_call(claim, input.value); }
  /// The same for a `call` with `tool_name` and `tool_input`.
  void claim_mcp_call(Claim claim, const json::value& call);

  /// Whether the rows just read are from before the daemon followed this session.
  [[nodiscard]] bool has_earlier_history() const {
    return first_reading && !(known && known->setup_complete);
  }

  /// Takes over what a transcript holds from before the daemon knew its session.
  void adopt(const Findings& findings);

  /// Gives this session, a fork, what `source` had up to a time. False if that is not known.
  bool inherit_from(const std::string& source, std::optional<Timestamp> until);

  /// What the daemon knows of another session of this host.
  [[nodiscard]] std::optional<SessionInfo> look_up_other(const std::string& id) const;

  /// The few sessions of this host and project that were active last, but for subagents.
  [[nodiscard]] std::vector<SessionInfo> latest_in_project() const;

  /// Checks the replay against the transcript, or leaves those rows to be read again until it can.
  void confirm(const Findings& findings);

  /// Only the latest, if they are many. The backlog then has the others.
  void report_usage(std::span<const Request> requests);

  /// With the session filled in, and its bookmark if that has been looked up.
  template <ReportsFact Method>
  std::optional<typename Method::Result> report(typename Method::Params params = {},
                                                const Delivery& delivery = {}) {
    params.session = ref;
    params.session.bookmark = bookmark();
    auto result = hook.daemon.report<Method>(params, delivery);
    if (result) saved_bookmark_ = std::move(params.session.bookmark);
    return result;
  }

  /// Stores the bookmark, unless a fact has carried it.
  void save_bookmark();

  /// Where the host was started, unless that folder is gone.
  [[nodiscard]] fs::path directory() const;
  [[nodiscard]] fs::path home() const { return locate("~", hook.event.variables); }

  const Hook& hook;
  const HookInput& input;
  SessionRef ref;
  std::optional<SessionInfo> known;
  DriverBookmark position;
  SkillReads reads{hook.files, home(), position.calls};
  bool first_reading = false;

 private:
  // What is particular to a host.

  virtual Output handle_event() = 0;
  [[nodiscard]] virtual SkillPolicy read_policy() const = 0;
  [[nodiscard]] virtual fs::path transcript() const { return input.field("transcript_path"); }
  virtual void read_row(const json::value& row, std::int64_t start, Findings& findings) = 0;
  /// Reports what the new rows show of the context: with `report_given`, and then whatever they
  /// say of a compaction. Their requests are reported afterwards.
  virtual void report_context(Findings& findings) = 0;
  [[nodiscard]] virtual json::value own_bookmark() const = 0;
  virtual void restore_own_bookmark(const json::value& stored) = 0;

  /// Nothing until it has been looked up.
  [[nodiscard]] std::optional<json::value> bookmark() const;
  [[nodiscard]] std::string turn_id() const;
  void report_thread(const Findings& findings);
  void report_requests(const Findings& findings);
  /// False if there is one for another file.
  bool add_to_backlog(const Backlog& stretch);
  void read_batch_of_backlog();

  const HostProfile& profile_;
  bool has_bookmark_ = false;
  bool has_caught_up_ = false;
  std::optional<json::value> saved_bookmark_;
};

/// `Bookmark` is what the adapter remembers from one hook to the next. The daemon keeps it.
template <class Bookmark>
class DriverWith : public Driver {
 protected:
  using Driver::Driver;

  Bookmark mark;

 private:
  [[nodiscard]] json::value own_bookmark() const final { return encode(mark); }
  void restore_own_bookmark(const json::value& stored) final { mark = decode<Bookmark>(stored); }
};

}  // namespace reprise
