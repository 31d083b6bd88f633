// Reads the new rows of Copilot's transcript for one agent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/hook/findings.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hosts/copilot/history.hpp"
#include "client/hosts/copilot/thread.hpp"

namespace reprise::hosts::copilot {

/// What must be remembered from one hook to the next.
struct ReaderBookmark {
  std::vector<StartedCall> started;
  bool is_summarizing = false;  ///< A compaction has begun, and not ended.
};
BOOST_DESCRIBE_STRUCT(ReaderBookmark, (), (started, is_summarizing))

/// How a compaction ended.
struct Ending {
  std::string key;
  Timestamp time = 0;
  std::optional<std::string> failure;  ///< Why it was not applied.
  std::string summary;
};

struct TranscriptReader {
  History history;
  SkillReads& reads;
  ReaderBookmark& mark;
  ThreadReader thread{mark.started};
  std::vector<Ending> endings;
  std::optional<std::string> resumed;  ///< The id of the last row that tells of a resume.
  std::optional<std::int64_t> context_window;
  std::optional<std::string> model;

  /// `directory` is where the session's commands run.
  void read(const json::value& row, const fs::path& directory, Findings& findings);

 private:
  void read_usage(const json::value& row, Findings& findings);
  void read_compaction(std::string_view type, const json::value& row);
};

/// The session that `fork` was copied from, if `row` says so.
std::optional<std::string> source_in(const json::value& row, std::string_view fork);

}  // namespace reprise::hosts::copilot
