#include "client/hosts/copilot/history.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "base/text/lists.hpp"
#include "base/text/utf8.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

/// The message is: Forked from "NAME" (SOURCE) as "NAME" (FORK).
std::optional<std::string> source_in(const json::value& row, std::string_view fork) {
  if (member(row, "data", "infoType") != "fork") return std::nullopt;
  const std::string_view message = text_of(member(row, "data", "message"));
  if (!message.starts_with("Forked from") || !message.ends_with(fmt::format("({}).", fork)))
    return std::nullopt;
  const std::string_view before = message.substr(0, message.find(") as "));
  return std::string(before.substr(before.rfind('(') + 1));
}

}  // namespace

Quoted QuoteFinder::quoted_before(const RecordFile& record, std::int64_t end) {
  const auto visit = [&](std::string_view line, std::int64_t start) {
    const std::string_view type = type_of_line(line);
    if (!is_one_of(type, "user.message session.resume session.context_cleared") &&
        !type.starts_with("skill.invoked") && !type.starts_with("session.compaction_"))
      return;
    if (const json::value row = parse_row(line); agent_of(row) == record.agent) read(row, start);
  };
  offset_ = record.files.read_lines(record.path, {offset_, end}, visit).value_or(offset_);
  return attempt_.value_or(applied_);
}

void QuoteFinder::read(const json::value& row, std::int64_t start) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  if (type == "user.message") {
    const std::string_view typed = text_of(member(data, "content"));
    skill_before_turn_ = newest_skill_;
    prompts_.push_back({utf16_length(typed)});
    if (prompt_in(row) == typed) prompts_.back().fingerprint = short_digest(typed);
  } else if (type.starts_with("skill.invoked")) {
    newest_skill_ = skill_in(data);
  } else if (type == "session.compaction_start") {
    const bool is_in_turn = member(data, "trigger") == "threshold";
    attempt_ = {.start = start,
                .words = quoted_words(),
                .skill = is_in_turn ? skill_before_turn_ : newest_skill_,
                .skill_after_resume = newest_skill_};
  } else if (type == "session.context_cleared") {
    prompts_.clear();
    newest_skill_ = skill_before_turn_ = std::nullopt;
    applied_ = {.start = start};
    attempt_.reset();
  } else {
    if (member(data, "success") == true) applied_ = attempt_.value_or(Quoted{.start = start});
    attempt_.reset();
  }
}

/// Copilot quotes the first few messages and the last few.
Events QuoteFinder::quoted_words() const {
  Events words;
  const auto quote = [&words](const auto& prompts, std::size_t most, std::int64_t room) {
    std::size_t taken = 0;
    for (const Prompt& prompt : prompts) {
      room -= prompt.length;
      if (taken == most || room < 0) break;
      ++taken;
      if (prompt.fingerprint)
        words.push_back({event::UserMessage{.fingerprint = prompt.fingerprint}});
    }
    return taken;
  };
  const std::size_t first = quote(prompts_, 3, 6000);
  std::vector<Prompt> rest(prompts_.rbegin(), prompts_.rend());
  // An opening request that is too long is quoted in part, and not again.
  rest.resize(rest.size() - std::min(rest.size(), std::max<std::size_t>(first, 1)));
  quote(rest, 16, 24'000);
  return words;
}

event::Instructions skill_in(const json::value& data) {
  event::Instructions skill{.channel = Channel::command,
                            .name = optional_text(member(data, "name"))};
  if (const std::string_view path = text_of(member(data, "path")); path.ends_with("/SKILL.md")) {
    skill.path = path;
    skill.channel = Channel::skill;
  } else if (path.starts_with('/')) {
    skill.files = {std::string(path)};
  }
  return skill;
}

std::optional<std::string> earlier_text(const RecordFile& record, const json::value& reference) {
  // The id is in the row that follows the one with the text, unless the user loaded the skill.
  // Then the newest text of that file with the same length is the one.
  std::optional<std::string> text;
  std::optional<std::string> named;
  const json::value& id = member(reference, "contentId");
  const std::int64_t wanted = count_of(member(reference, "contentLength"));
  const auto visit = [&](std::string_view line, std::int64_t) {
    const std::string_view type = type_of_line(line);
    if (named || (type != "skill.invoked" && type != "skill.context_delivered_ref")) return;
    const json::value row = parse_row(line);
    const json::value& data = member(row, "data");
    const std::string_view content = text_of(member(data, "content"));
    if (member(data, "contentId") == id) named = text;
    if (member(data, "path") == member(reference, "path") &&
        (utf16_length(content) == wanted || std::ssize(content) == wanted))
      text = content;
  };
  static_cast<void>(record.files.read_lines(record.path, {}, visit));
  return named ? named : text;
}

std::optional<Origin> origin_of(const RecordFile& record) {
  std::optional<Origin> origin;
  std::optional<std::string> mark;
  const auto visit = [&](std::string_view line, std::int64_t start) {
    const std::string_view type = type_of_line(line);
    if (may_end_turn(type) && agent_of(parse_row(line)).empty()) mark = id_of_line(line);
    if (type != "session.info") return;
    if (std::optional<std::string> source = source_in(parse_row(line), record.session))
      origin = {{.source = std::move(*source), .until = mark}, start};
  };
  static_cast<void>(record.files.read_lines(record.path, {}, visit));
  return origin;
}

bool is_compacting(const RecordFile& record) {
  constexpr std::int64_t end_of_file = std::int64_t{1} << 18U;
  bool has_begun = false;
  const auto visit = [&](std::string_view line, std::int64_t) {
    const std::string_view type = type_of_line(line);
    if (type.starts_with("session.compaction_") || type == "session.resume")
      has_begun = type == "session.compaction_start";
  };
  const std::int64_t from = record.files.size(record.path).value_or(0) - end_of_file;
  static_cast<void>(record.files.read_lines(record.path, {std::max<std::int64_t>(from, 0)}, visit));
  return has_begun;
}

}  // namespace reprise::hosts::copilot
