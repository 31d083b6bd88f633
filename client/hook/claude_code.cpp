// The adapter for Claude Code. docs/claude-code.md has what it restores by itself, and its caps.
#include <algorithm>
#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "client/hook/adapters.hpp"
#include "client/hook/hook_session.hpp"
#include "client/hook/transcript.hpp"
#include "proto/utf8.hpp"

namespace reprise::hook {
namespace {

constexpr std::size_t load_rows_kept = 16;
constexpr Timestamp longest_compaction = Timestamp{10} * 60 * 1000;

/// The folder that a skill's text begins by naming.
std::optional<std::string> base_directory(std::string_view text) {
  constexpr std::string_view lead = "Base directory for this skill: ";
  if (!text.starts_with(lead)) return std::nullopt;
  return std::string(take_line(text).substr(lead.size()));
}

/// The words just before the note that ends a skill which was cut.
std::string last_words(std::string_view text) {
  constexpr std::size_t enough = 120;
  text = trim(text.substr(0, text.rfind('[')));
  text.remove_prefix(text.size() - std::min(text.size(), enough));
  while (!text.empty() && !first_code_point(text).valid) text.remove_prefix(1);
  return std::string(text);
}

void read_claude_usage(const json::value& row, const Bookmark& mark, Findings& findings) {
  const json::value& usage = member(row, "message", "usage");
  const std::optional<Timestamp> time = time_of(row);
  if (time && time < mark.forked_at) return;
  const bool late = mark.compacted_at && time < mark.compacted_at &&
                    time > *mark.compacted_at - longest_compaction;
  const std::int64_t cached = count_of(member(usage, "cache_read_input_tokens"));
  findings.add_usage({.input_tokens = count_of(member(usage, "input_tokens")) + cached +
                                      count_of(member(usage, "cache_creation_input_tokens")),
                      .output_tokens = count_of(member(usage, "output_tokens")),
                      .cached_tokens = cached,
                      .before_compaction = late,
                      .key = optional_text(member(row, "message", "id"))},
                     time);
}

void read_claude_boundary(const json::value& row, std::int64_t start, const Bookmark& mark,
                          Findings& findings) {
  findings.add_boundary(std::string(text_of(member(row, "uuid"))), start);
  if (!mark.load_rows || !findings.boundary) return;
  const auto kept = elements_of(member(row, "compactMetadata", "preservedMessages", "uuids"));
  for (const LoadRow& load : *mark.load_rows) {
    if (std::ranges::find(kept, load.row, text_of) != kept.end())
      findings.boundary->restored.push_back({.path = load.folder});
  }
}

void read_claude_attachment(const json::value& attachment, Findings& findings) {
  const std::string_view type = text_of(member(attachment, "type"));
  if (type == "hook_additional_context") {
    for (const json::value& text : elements_of(member(attachment, "content")))
      findings.add_injected(text_of(text));
  }
  if (type != "invoked_skills" || !findings.boundary) return;
  for (const json::value& skill : elements_of(member(attachment, "skills"))) {
    const std::string_view text = text_of(member(skill, "content"));
    ContextItem item{.name = optional_text(member(skill, "name")),
                     .path = base_directory(text),
                     .kind = Kind::skill,
                     .host_restores = true};
    if (text.ends_with("full text]")) {
      item.cut_at = utf16_length(text);
      item.cut_after = last_words(text);
    }
    findings.boundary->restored.push_back(item);
    findings.add_load(item);
  }
}

void read_claude_row(const json::value& row, std::int64_t start, Bookmark& mark,
                     Findings& findings) {
  const std::string_view type = text_of(member(row, "type"));
  if (type == "assistant") read_claude_usage(row, mark, findings);
  if (type == "attachment") read_claude_attachment(member(row, "attachment"), findings);
  if (member(row, "subtype") == "compact_boundary")
    read_claude_boundary(row, start, mark, findings);
  if (type != "user" || member(row, "isMeta") != true) return;
  for (const json::value& block : elements_of(member(row, "message", "content"))) {
    const std::optional<std::string> folder = base_directory(text_of(member(block, "text")));
    if (!folder) continue;
    findings.add_load({.path = folder});
    std::vector<LoadRow>& rows = mark.load_rows ? *mark.load_rows : mark.load_rows.emplace();
    if (rows.size() == load_rows_kept) rows.erase(rows.begin());
    rows.push_back({*folder, std::string(text_of(member(row, "uuid")))});
  }
}

class ClaudeHook {
 public:
  ClaudeHook(Client& client, const HookInput& input, std::optional<std::int64_t> part)
      : client_(client),
        input_(input),
        part_(part),
        session_(client, "claude-code", input.value, input.field("agent_id")) {}

  void run() {
    if (input_.event == "SessionStart") return session_start();
    if (input_.event == "UserPromptSubmit" || input_.event == "SubagentStart") return message();
    if (input_.event == "UserPromptExpansion") return user_load();
    if (input_.event == "PreToolUse") return session_.claim_mcp_call(input_.value, true);
    if (input_.event == "PostToolUse" || input_.event == "PostToolUseFailure") return tool_used();
    if (input_.event == "PostToolBatch") return turn_done();
    if (input_.event == "PreCompact") return compacting();
    if (input_.event == "PostCompact") return summary();
    if (input_.event == "Stop" || input_.event == "SubagentStop" || input_.event == "SessionEnd")
      return stopped();
  }

 private:
  /// Twelve of these run at once, and each takes one part. The first does all else.
  void session_start() {
    const std::string_view source = input_.field("source");
    const bool continues = source == "resume" || source == "fork";
    if (continues && part_ > 1) return;
    session_.look_up(true);
    session_.apply(claude_policy(session_.ref.directory.value_or("/")));
    if (source == "compact") {
      session_.mark.compacted_at = current_time();
      ReportCompacted::Params params;
      for (const std::string& name :
           session_.mark.just_loaded.value_or(std::vector<std::string>())) {
        (params.kept ? *params.kept : params.kept.emplace()).push_back({.name = name});
      }
      return input_.add_context(
          session_.report<ReportCompacted>(params, {.part = part_, .next_part = !part_}));
    }
    if (!continues)
      return input_.add_context(session_.report<ReportMessage>({.key = "start"}, one_part));
    // A fork's context is a copy, and its transcript does not exist yet.
    if (source == "fork") session_.mark.forked_at = current_time();
    catch_up();
    session_.report<ReportResumed>();
  }

  void message() {
    session_.look_up(true);
    session_.apply(claude_policy(session_.ref.directory.value_or("/")));
    catch_up();
    session_.mark.just_loaded.reset();
    if (awaits_copy()) return;
    input_.add_context(session_.report<ReportMessage>({.text = input_.prompt()}, one_part));
  }

  void user_load() {
    session_.report<ReportSkillLoaded>({.name = std::string(input_.field("command_name"))});
  }

  void tool_used() {
    const json::value& arguments = member(input_.value, "tool_input");
    const json::value& response = member(input_.value, "tool_response");
    const bool is_load = input_.field("tool_name") == "Skill";
    if (!is_load && !HookSession::follows_tool(input_.value)) return;
    if (member(response, "success") == false || member(response, "status") == "forked") return;
    if (is_load) {
      session_.report<ReportSkillLoaded>(
          {.name = std::string(text_of(member(arguments, "skill"))),
           .key = optional_text(member(input_.value, "tool_use_id"))});
    } else {
      session_.tool_finished(input_.value);
    }
  }

  void turn_done() {
    session_.look_up(false);
    catch_up();
    session_.mark.mcp_call.reset();
    // A compaction keeps the last turn. Loading a skill that is there already adds no text to it.
    std::vector<std::string>& just_loaded = session_.mark.just_loaded.emplace();
    for (const json::value& call : elements_of(member(input_.value, "tool_calls"))) {
      if (member(call, "tool_name") != "Skill" ||
          !text_of(member(call, "tool_response")).starts_with("Launching"))
        continue;
      just_loaded.emplace_back(text_of(member(call, "tool_input", "skill")));
    }
    input_.add_context(session_.report<TakePending>({}, one_part));
  }

  /// What this printed would go to the summarizer.
  void compacting() {
    session_.look_up(true);
    catch_up();
    for (int pauses = 0; pauses < 20 && awaits_copy() && client_.is_answering(); ++pauses) {
      std::this_thread::sleep_for(std::chrono::milliseconds(25));
      catch_up();
    }
    session_.report<ReportCompacting>();
  }

  void summary() {
    if (const auto text = optional_text(member(input_.value, "compact_summary")))
      session_.report<ReportSummary>({.text = *text});
  }

  void stopped() {
    session_.look_up(false);
    if (!session_.known) return;  // The summarizer stops like a subagent, without having started.
    session_.mark.just_loaded.reset();
    catch_up();
    session_.save();
  }

  /// Only its copy of the history tells what a fork has loaded, and that is written a moment late.
  [[nodiscard]] bool awaits_copy() const {
    return session_.mark.forked_at && !session_.mark.transcript;
  }

  void catch_up() {
    const bool awaited_copy = awaits_copy();
    bool has_answer = false;
    fs::path transcript = input_.field("transcript_path");
    if (const std::string_view agent = input_.field("agent_id"); !agent.empty()) {
      transcript =
          transcript.replace_extension() / "subagents" / fmt::format("agent-{}.jsonl", agent);
    }
    const auto findings =
        session_.read(transcript, [&](const json::value& row, std::int64_t start, Findings& found) {
          has_answer = has_answer || member(row, "type") == "assistant";
          if (session_.ref.parent || member(row, "isSidechain") != true)
            read_claude_row(row, start, session_.mark, found);
        });
    if (!findings) return;
    // The file begins with some rows of bookkeeping, which may be there before the copy is.
    if (awaited_copy && !has_answer && !findings->boundary) return session_.mark.transcript.reset();
    if (session_.has_earlier_history() && (findings->boundary || !findings->present.empty())) {
      session_.adopt(*findings);
    } else {
      session_.confirm(*findings);
    }
    session_.report_requests(*findings);
  }

  static inline const Delivery one_part{.next_part = true};

  const Client& client_;
  const HookInput& input_;
  std::optional<std::int64_t> part_;
  HookSession session_;
};

}  // namespace

void claude_code(Client& client, const Invocation& invocation) {
  const HookInput input(invocation);
  ClaudeHook(client, input, invocation.part).run();
}

}  // namespace reprise::hook
