// What the adapters for Claude Code, Codex and Gemini CLI share. Each gets one JSON object on stdin
// and has a transcript, which it reads on from where the last hook stopped.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/hook/hook_input.hpp"
#include "client/hook/host_settings.hpp"
#include "client/lib/client.hpp"

namespace reprise::hook {

struct LoadRow {
  std::string folder;
  std::string row;  ///< The id of the transcript's row that has its text.
};
BOOST_DESCRIBE_STRUCT(LoadRow, (), (folder, row))

/// What an adapter remembers from one hook to the next. The daemon keeps it.
struct Bookmark {
  std::optional<std::string> transcript;
  std::optional<std::int64_t> offset;
  /// When the session was forked. Rows from before then are copies.
  std::optional<Timestamp> forked_at;
  /// When it was last compacted. A row from just before then may reach the disk after.
  std::optional<Timestamp> compacted_at;
  /// The last compaction that has been reported.
  std::optional<std::string> compaction;
  /// The skills that the last turn loaded, and where the latest loads are.
  std::optional<std::vector<std::string>> just_loaded;
  std::optional<std::vector<LoadRow>> load_rows;
  /// For a host that does not mark them: the subagent that is running.
  std::optional<std::string> subagent;
  std::optional<bool> usage_in_transcript;
  std::optional<std::string> mcp_call;  ///< See mcp_claim.hpp.
};
BOOST_DESCRIBE_STRUCT(Bookmark, (),
                      (transcript, offset, forked_at, compacted_at, compaction, just_loaded,
                       load_rows, subagent, usage_in_transcript, mcp_call))

/// What the new rows of a transcript show.
struct Findings {
  /// The latest compaction among them.
  struct Boundary {
    std::string key;
    std::int64_t offset = 0;
    std::optional<std::string> summary;
    std::vector<std::string> injected;  ///< By hooks, before the next model request.
    std::vector<ContextItem> restored;  ///< By the host.
    bool answered = false;              ///< A model request has followed, so both are complete.
    std::optional<Timestamp> answered_at;
  };

  std::int64_t from = 0;  ///< Where the rows begin.
  std::vector<ReportUsage::Params> usage;
  std::vector<Command> commands;
  std::vector<ContextItem> loaded;
  std::vector<ContextItem> present;  ///< Since the boundary.
  std::optional<Boundary> boundary;

  void add_usage(ReportUsage::Params request, std::optional<Timestamp> time = {});
  void add_boundary(std::string key, std::int64_t offset);
  void add_load(const ContextItem& skill);
  /// Notes the text, and whatever of Reprise's is in it.
  void add_injected(std::string_view text);
};

class HookSession {
 public:
  /// `agent` makes it a child. Throws if the input names no session.
  HookSession(Client& client, std::string host, const json::value& input, std::string_view agent);

  /// Asks the daemon what it knows. `patient` is for a hook that a payload depends on.
  void look_up(bool patient);

  void apply(const SkillPolicy& policy);

  /// Reads the new rows. Nothing if the file or the daemon is not there: a later hook catches up.
  std::optional<Findings> read(
      const fs::path& transcript,
      const std::function<void(const json::value& row, std::int64_t start, Findings&)>& read_row);

  /// Their usage, and how their commands ended.
  void report_requests(const Findings& findings);

  /// Checks the replay against the transcript, or leaves those rows to be read again until it can.
  void confirm(const Findings& findings);

  /// Whether the rows just read are from before the daemon followed this session.
  [[nodiscard]] bool has_earlier_history() const {
    return first_reading && !(known && known->setup_complete);
  }

  /// Takes over what a transcript holds from before the daemon knew its session.
  void adopt(const Findings& findings);

  /// Whether `tool_finished` has anything to report for this hook's input.
  static bool follows_tool(const json::value& input);

  /// Reports a skill that the call read or loaded by MCP, and what it says of the task.
  void tool_finished(const json::value& input);

  /// Before a call of one of `reprise mcp`'s tools, claims it for this session. After, lets go.
  void claim_mcp_call(const json::value& input, bool before);

  /// With the session filled in, and its bookmark if that has been looked up.
  template <ReportsFact Method>
  std::optional<typename Method::Result> report(typename Method::Params params = {},
                                                const Delivery& delivery = {}) {
    params.session = ref;
    if (has_mark_) params.session.bookmark = encode(mark);
    return client_.report<Method>(params, delivery);
  }

  /// For a hook that can inject nothing and has no other fact to carry the bookmark.
  void save() { report<TakePending>({}, {.deliver = false}); }

  SessionRef ref;
  std::optional<SessionInfo> known;
  Bookmark mark;
  bool first_reading = false;

 private:
  Client& client_;
  bool has_mark_ = false;
};

}  // namespace reprise::hook
