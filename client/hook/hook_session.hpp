// What the adapters for Claude Code, Codex and Gemini CLI share. Each gets one JSON object on stdin
// and has a transcript, which it reads on from where the last hook stopped.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/hook/bookmark.hpp"
#include "client/hook/findings.hpp"
#include "client/hook/hook_input.hpp"
#include "client/hook/host_settings.hpp"
#include "client/lib/client.hpp"

namespace reprise::hook {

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

  /// `from` is where the rows that they were found in begin. False if it had to leave some.
  bool report_usage(std::vector<ReportUsage::Params> requests, std::int64_t from);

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

  /// Reports a skill that the call read or loaded by MCP, and what it says of the task. A skill
  /// in the host's `own_folder` counts even if Reprise does not know it.
  void tool_finished(const json::value& input, const std::optional<fs::path>& own_folder = {});

  /// Before a call of one of `reprise mcp`'s tools, claims it for this session. After, lets go.
  void claim_mcp_call(const json::value& input, bool before);

  /// With the session filled in, and its bookmark if that has been looked up.
  template <ReportsFact Method>
  std::optional<typename Method::Result> report(typename Method::Params params = {},
                                                const Delivery& delivery = {}) {
    params.session = ref;
    if (has_mark_) params.session.bookmark = encode(mark);
    auto result = client_.report<Method>(params, delivery);
    if (result) saved_mark_ = std::move(params.session.bookmark);
    return result;
  }

  /// For a hook that can inject nothing: stores the bookmark, unless a fact has carried it.
  void save();

  SessionRef ref;
  std::optional<SessionInfo> known;
  Bookmark mark;
  bool first_reading = false;

 private:
  Client& client_;
  bool has_mark_ = false;
  std::optional<json::value> saved_mark_;
};

}  // namespace reprise::hook
