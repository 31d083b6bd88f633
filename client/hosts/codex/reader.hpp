// Codex's transcript. It has two forms. A paginated one numbers its rows, and has an item for each
// thing that happens. A legacy one has little beside what the model was given.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe.hpp>

#include "client/hosts/codex/reader_calls.hpp"
#include "client/transcript/reader.hpp"

namespace reprise::hosts::codex {

struct ReaderState {
  std::optional<std::string> thread;
  std::optional<bool> is_subagent;
  std::optional<bool> is_copy;  ///< A legacy fork begins with its source's rows.
  std::optional<std::string> turn;
  std::optional<std::string> prompted_turn;  ///< The last that has had a prompt.
  std::optional<std::int64_t> context_window;
  std::optional<std::int64_t> plan;  ///< The offset of the one that waits for approval.
  /// The offsets of a legacy thread's latest prompts, since its rewinds count those.
  std::optional<std::vector<std::int64_t>> prompts;
  std::optional<bool> has_compacted;  ///< From a compaction's row until the one that announces it.
  std::optional<CallState> calls;
};
BOOST_DESCRIBE_STRUCT(ReaderState, (),
                      (thread, is_subagent, is_copy, turn, prompted_turn, context_window, plan,
                       prompts, has_compacted, calls))

class RolloutReader final : public ReaderWith<ReaderState> {
 public:
  using ReaderWith::ReaderWith;

  void read(const json::value& row, std::int64_t start, Events& out) override;
  bool skim(std::string_view line, std::int64_t start, Events& out) override;

 private:
  void read_meta(const json::value& row, std::int64_t start, Events& out);
  void read_event(const json::value& row, std::int64_t start, Events& out);
  void read_turn_start(const json::value& row, Events& out);
  void read_prompt(const json::value& row, std::int64_t start, Events& out);
  void read_rollback(const json::value& payload, Events& out);
  void read_token_count(const json::value& info, Events& out);
  void read_compaction(const json::value& payload, std::int64_t start, Events& out) const;

  CallReader calls(const json::value& row, std::int64_t start, Events& out);
};

}  // namespace reprise::hosts::codex
