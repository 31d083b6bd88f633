#include "client/hosts/copilot/transcript.hpp"

#include <utility>

#include <fmt/core.h>

#include "client/hosts/copilot/host.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

Request request_in(const json::value& row, const json::value& usage) {
  return {.input_tokens = count_of(member(usage, "inputTokens")),
          .output_tokens = count_of(member(usage, "outputTokens")),
          .cached_tokens = count_of(member(usage, "cacheReadTokens")),
          .key = optional_text(member(row, "id"))};
}

}  // namespace

void TranscriptReader::read(const json::value& row, const fs::path& directory, Findings& findings) {
  if (agent_of(row) != history.agent) {
    if (history.agent.empty()) thread.read_subagent(row, findings);
    return;
  }
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  const std::string_view call = text_of(member(data, "toolCallId"));
  const std::string_view tool = text_of(member(data, "toolName"));
  if (std::optional<std::string> prompt = prompt_in(row)) {
    findings.add_words({.text = std::move(*prompt),
                        .id = optional_text(member(row, "id")),
                        .at = time_of(row),
                        .joins_turn = member(data, "delivery") == "steering"});
    findings.add_injected(text_of(member(data, "transformedContent")));
  } else if (type.starts_with("skill.invoked")) {
    ContextItem skill = skill_in(data);
    skill.text = type == "skill.invoked" ? optional_text(member(data, "content"))
                                         : history.earlier_text(data);
    findings.add_given(std::move(skill), time_of(row));
  } else if (type == "tool.execution_start" && tool != "skill" && profile.may_show_files(tool)) {
    reads.called(call, tool, member(data, "arguments"), directory);
  } else if (type == "tool.execution_complete") {
    findings.add_given(reads.answered(call, std::string(result_in(data))), time_of(row));
  } else if (type == "session.usage_record") {
    read_usage(row, findings);
  } else if (type == "session.compaction_complete") {
    Request summary = request_in(row, member(data, "compactionTokensUsed"));
    summary.auxiliary = true;
    findings.add_usage(std::move(summary));
  } else if (type == "session.resume") {
    resumed = text_of(member(row, "id"));
  } else if (type == "abort") {
    findings.turn_ended = time_of(row);
  }
  read_compaction(type, row);
  thread.read(row, directory, findings);
}

void TranscriptReader::read_usage(const json::value& row, Findings& findings) {
  const json::value& usage = member(row, "data", "usage");
  const std::string_view purpose = text_of(member(usage, "interactionType"));
  Request request = request_in(row, usage);
  if (!purpose.empty() && !purpose.ends_with("agent") && !purpose.ends_with("user")) {
    request.auxiliary = true;
  } else {
    if (mark.is_summarizing) request.before_compaction = true;
    if (const std::int64_t window = count_of(member(usage, "maxPromptTokens")))
      context_window = window;
    model = optional_text(member(usage, "model"));
  }
  findings.add_usage(std::move(request), time_of(row));
}

void TranscriptReader::read_compaction(std::string_view type, const json::value& row) {
  if (type == "session.compaction_start") mark.is_summarizing = true;
  const bool is_cut_short = mark.is_summarizing && type == "session.resume";
  if (type != "session.compaction_complete" && !is_cut_short) return;
  mark.is_summarizing = false;
  const json::value& data = member(row, "data");
  Ending ending{.key = std::string(text_of(member(row, "id"))),
                .time = time_of(row).value_or(0),
                .summary = std::string(text_of(member(data, "summaryContent")))};
  // The row's `error` may quote the provider's whole answer, with its headers.
  if (member(data, "success") != true) {
    ending.failure = fmt::format("the host's compaction ended as \"{}\"",
                                 optional_text(member(data, "outcome")).value_or("cancelled"));
  }
  endings.push_back(std::move(ending));
}

/// The message is: Forked from "NAME" (SOURCE) as "NAME" (FORK).
std::optional<std::string> source_in(const json::value& row, std::string_view fork) {
  if (member(row, "data", "infoType") != "fork") return std::nullopt;
  const std::string_view message = text_of(member(row, "data", "message"));
  if (!message.starts_with("Forked from") || !message.ends_with(fmt::format("({}).", fork)))
    return std::nullopt;
  const std::string_view before = message.substr(0, message.find(") as "));
  return std::string(before.substr(before.rfind('(') + 1));
}

}  // namespace reprise::hosts::copilot
