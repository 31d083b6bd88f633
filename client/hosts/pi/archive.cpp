// pi's session file, for recall. Its rows form a tree, and the last row ends the current branch.
#include <unordered_map>
#include <unordered_set>

#include "client/hook/skill_reads.hpp"
#include "client/hosts/pi/host.hpp"
#include "client/recall/record.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::pi {
namespace {

constexpr std::string_view message_row = R"({"type":"message",)";

/// A message's row without the message, which is most of the file and comes last.
json::value head_of(std::string_view line) {
  const std::size_t end =
      line.starts_with(message_row) ? line.find(R"(,"message":)") : std::string_view::npos;
  return end == std::string_view::npos ? parse_row(line)
                                       : parse_row(std::string(line.substr(0, end)) + "}");
}

/// Where each row of the current branch starts.
std::unordered_set<std::int64_t> rows_of_branch(const Files& files, const fs::path& file) {
  struct Row {
    std::string parent;
    std::int64_t start = 0;
  };
  std::unordered_map<std::string, Row> rows;
  std::string last;
  const auto note = [&](std::string_view line, std::int64_t start) {
    const json::value head = head_of(line);
    if (!member(head, "id").is_string()) return;
    last = text_of(member(head, "id"));
    rows[last] = {std::string(text_of(member(head, "parentId"))), start};
  };
  if (!files.read_lines(file, {}, note)) return {};
  std::unordered_set<std::int64_t> branch;
  auto row = rows.find(last);
  while (row != rows.end() && branch.insert(row->second.start).second)
    row = rows.find(row->second.parent);
  return branch;
}

bool has_role(std::string_view line, std::string_view role_field) {
  constexpr std::size_t longest_head = 200;
  return line.substr(0, longest_head).find(role_field) != std::string_view::npos;
}

/// Its text and its calls count as a row each, so that each has a place.
void read_answer(std::string_view line, Listener& listener) {
  const json::value row = listener.next_row(line) ? parse_row(line) : json::value();
  const json::value& content = member(member(row, "message"), "content");
  listener.add({Speaker::model, text_of_blocks(content), time_of(row)});
  std::string calls;
  for (const json::value& block : elements_of(content)) {
    if (member(block, "type") != "toolCall") continue;
    if (!calls.empty()) calls += '\n';
    calls += text_of_call(text_of(member(block, "name")), member(block, "arguments"));
  }
  listener.next_row(line);
  listener.add({Speaker::tool_call, std::move(calls), time_of(row)});
}

void read_input_row(std::string_view line, Listener& listener) {
  if (!listener.next_row(line) && !has_role(line, R"("role":"user")")) return;
  const json::value row = parse_row(line);
  const json::value& message = member(row, "message");
  const json::value& role = member(message, "role");
  const std::optional<Timestamp> at = time_of(row);
  if (role == "user" && member(member(message, "reprise"), "synthetic") != true) {
    listener.add({Speaker::user, text_of_blocks(member(message, "content")), at,
                  serialize_json(member(message, "timestamp"))});
  } else if (role == "user" || role == "toolResult") {
    listener.add({Speaker::tool_result, text_of_blocks(member(message, "content")), at});
  } else if (role == "bashExecution" && member(message, "excludeFromContext") != true) {
    std::string text(text_of(member(message, "command")));
    listener.add(
        {Speaker::tool_result, text.append("\n").append(text_of(member(message, "output"))), at});
  }
}

bool read(const SessionInfo& session, const Files& files, Listener& listener) {
  const fs::path file = transcript_of(session);
  const std::unordered_set<std::int64_t> branch = rows_of_branch(files, file);
  const auto visit = [&](std::string_view line, std::int64_t start) {
    if (!branch.contains(start)) return;
    (has_role(line, R"("role":"assistant")") ? read_answer : read_input_row)(line, listener);
  };
  return !branch.empty() && files.read_lines(file, {}, visit);
}

}  // namespace

constexpr Archive archive{.profile = &profile, .read = read, .skips_undone = true};

}  // namespace reprise::hosts::pi
