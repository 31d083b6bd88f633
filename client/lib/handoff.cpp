#include "client/lib/handoff.hpp"

#include <fmt/core.h>

#include "base/os/filter.hpp"
#include "base/text/lines.hpp"

namespace reprise {
namespace {

constexpr const char* underway = "COMPACTION_UNDERWAY";

std::string summarizer_input(const Summarizer& summarizer, const Conversation& conversation) {
  const std::string request = fmt::format(
      "The conversation above has reached {} tokens and is about to be cleared. Only a summary of "
      "it will be kept.\n\n{}",
      conversation.tokens, trim(summarizer.prompt));
  if (fs::path(summarizer.command.front()).filename() == "lectic") {
    return lectic_document(conversation.lectic, conversation.text, request);
  }
  return fmt::format("{}\n\n{}\n", conversation.text, request);
}

}  // namespace

Replay Handoff::by_summarizer(const Summarizer& summarizer, const Conversation& conversation) {
  if (summarizer.command.empty()) fail("no summarizer is set");
  if (trim(conversation.text).empty()) fail("there is no conversation to summarize");
  const auto about_it = [&](std::string_view what) {
    return fmt::format("the summarizer ({}) {}", summarizer.command.front(), what);
  };
  std::string summary;
  try {
    summary = run_filter({.command = summarizer.command,
                          .environment = {fmt::format("{}=1", underway)},
                          .time_limit = std::chrono::seconds(summarizer.timeout_s),
                          .most_output = max_handoff_size},
                         summarizer_input(summarizer, conversation));
  } catch (const FilterFailed& error) {
    fail(about_it(error.what()));
  } catch (const std::runtime_error& error) {
    fail(about_it(fmt::format("was not started: {}", error.what())));
  }
  if (is_blank(summary)) fail(about_it("printed no summary"));
  return with_summary(summary);
}

Replay Handoff::with_summary(std::string_view summary) {
  try {
    Replay replay = client_.call<ReportCompacted>(
        {.session = session_, .key = key_, .handoff = std::string(summary)});
    if (!replay.injections.empty() && replay.injections.front().kind == Kind::handoff)
      return replay;
  } catch (const std::runtime_error& error) {
    fail(fmt::format("the hand-off was not accepted: {}", error.what()));
  }
  throw CompactionFailed("this compaction has already been made");
}

void Handoff::fail(const std::string& reason) {
  client_.report<ReportCompactionFailed>(
      {.session = session_, .reason = reason, .compaction_key = key_});
  throw CompactionFailed(reason);
}

bool inside_summarizer() {
  return environment(underway).has_value();
}

}  // namespace reprise
