// The adapter for Gemini CLI. It has no event for a compaction and keeps no injection, so each
// model request is rewritten, and the transcript tells where an epoch begins.
#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include "client/hook/adapters.hpp"
#include "client/hook/hook_session.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hook/transcript.hpp"
#include "proto/utf8.hpp"

namespace reprise::hook {
namespace {

constexpr const char* gemini_host = "gemini-cli";
constexpr std::string_view snapshot_tag = "<state_snapshot>";

/// The skill in what `activate_skill` returned, if that is whole.
std::optional<ContextItem> activated_skill(std::string_view output) {
  constexpr std::string_view lead = "<activated_skill name=\"";
  if (!output.starts_with(lead) || output.find("</activated_skill>") == std::string_view::npos)
    return std::nullopt;
  ContextItem skill{
      .name = std::string(output.substr(lead.size(), output.find('"', lead.size()) - lead.size())),
      .kind = Kind::skill};
  const std::size_t folder = output.find("\n/", output.rfind("<available_resources>"));
  if (folder != std::string_view::npos) {
    output.remove_prefix(folder + 1);
    skill.path = fs::path(take_line(output)).parent_path();
  }
  return skill;
}

/// `begins_history`: the row before was the one that a new chat writes.
void read_gemini_row(const json::value& row, std::int64_t start, bool begins_history,
                     const fs::path& directory, Findings& findings) {
  if (const json::value& tokens = member(row, "tokens"); tokens.is_object()) {
    findings.add_usage(
        {.input_tokens = count_of(member(tokens, "input")),
         .output_tokens = count_of(member(tokens, "output")) + count_of(member(tokens, "thoughts")),
         .cached_tokens = count_of(member(tokens, "cached")),
         .key = optional_text(member(row, "id"))});
  }
  for (const json::value& part : elements_of(member(row, "content"))) {
    const std::string_view text = text_of(member(part, "text"));
    // A summarizer may think aloud before the tag, but so may a user who quotes it.
    const std::size_t tag = text.find(snapshot_tag);
    if (member(row, "type") == "user" &&
        (tag == 0 || (begins_history && tag != std::string_view::npos))) {
      findings.add_boundary(std::string(text_of(member(row, "id"))), start);
      if (findings.boundary) findings.boundary->summary = text;
    }
    if (const auto skill =
            activated_skill(text_of(member(part, "functionResponse", "response", "output"))))
      findings.add_load(*skill);
    const json::value& call = member(part, "functionCall");
    for (const fs::path& file :
         skill_files_read(text_of(member(call, "name")), member(call, "args"), directory)) {
      findings.present.push_back({.path = file});
    }
  }
}

class GeminiHook {
 public:
  GeminiHook(Client& client, const HookInput& input)
      : client_(client), input_(input), session_(client, gemini_host, input.value, "") {}

  void run() {
    if (input_.event == "SessionStart" && input_.field("source") == "resume")
      session_.report<ReportResumed>();
    if (input_.event == "BeforeAgent") return message();
    if (input_.event == "BeforeModel") return before_model();
    if (input_.event == "AfterModel") return after_model();
    if (input_.event == "BeforeTool" || input_.event == "AfterTool") return tool();
    if (input_.event == "AfterAgent") return stopped();
  }

 private:
  /// Its `additionalContext` has `<` escaped and is lost by a resume, so BeforeModel delivers.
  void message() {
    session_.look_up(true);
    session_.apply(gemini_policy(session_.ref.directory.value_or("/")));
    session_.mark.subagent.reset();
    catch_up();
    session_.report<ReportMessage>({.text = input_.prompt()}, {.deliver = false});
  }

  void before_model() {
    json::value messages = member(input_.value, "llm_request", "messages");
    if (elements_of(messages).empty() || !member(messages.at(0), "content").is_string()) return;
    json::string& first = messages.at(0).at("content").as_string();
    session_.look_up(true);
    std::optional<HookSession> child = subagent();
    HookSession& session = child ? *child : session_;
    if (const json::value& model = member(input_.value, "llm_request", "model"); model.is_string())
      session.ref.model = model;
    if (!child) {
      catch_up();
      follow_unrecorded_snapshot(first);
    }

    // One place, the same in each request, so that the prompt's prefix stays the same.
    const std::string text = joined(session.report<TakeContext>());
    if (text.empty() || first.subview().ends_with(text)) return;
    first.append("\n\n").append(text);
    input_.answer("llm_request", json::object{{"messages", std::move(messages)}});
  }

  /// `connect` leaves this event out, since it runs for each chunk of an answer. It serves where
  /// there is no transcript.
  void after_model() {
    const json::value& usage = member(input_.value, "llm_response", "usageMetadata");
    const std::int64_t input = count_of(member(usage, "promptTokenCount"));
    const std::int64_t total = std::max(input, count_of(member(usage, "totalTokenCount")));
    session_.look_up(false);
    if (input == 0 || session_.mark.usage_in_transcript == true) return;
    const std::size_t request =
        std::hash<std::string>()(serialize_json(member(input_.value, "llm_request")));
    session_.report<ReportUsage>(
        {.input_tokens = input,
         .output_tokens = std::max(total - input, count_of(member(usage, "candidatesTokenCount"))),
         .cached_tokens = count_of(member(usage, "cachedContentTokenCount")),
         .key = fmt::format("{:x}-{}", request, input)});
  }

  void tool() {
    const std::string_view name = input_.field("tool_name");
    const json::value& arguments = member(input_.value, "tool_input");
    if (name == "invoke_agent") return follow_subagent();
    session_.claim_mcp_call(input_.value, input_.event == "BeforeTool");
    if (input_.event == "BeforeTool" ||
        (name != "activate_skill" && !HookSession::follows_tool(input_.value)))
      return;

    session_.look_up(false);
    std::optional<HookSession> child = subagent();
    HookSession& session = child ? *child : session_;
    if (name != "activate_skill") return session.tool_finished(input_.value);
    if (!member(input_.value, "tool_response", "error").is_null()) return;
    const auto skill =
        activated_skill(text_of(member(input_.value, "tool_response", "llmContent")));
    session.report<ReportSkillLoaded>({.name = std::string(text_of(member(arguments, "name"))),
                                       .path = skill ? skill->path : std::nullopt});
  }

  /// Nothing marks a subagent's hooks, but that they come during the tool call that runs it.
  void follow_subagent() {
    session_.look_up(false);
    session_.mark.subagent.reset();
    if (input_.event == "BeforeTool") session_.mark.subagent = fmt::format("{:x}", current_time());
    session_.save();
    if (std::optional<HookSession> child = subagent()) {
      child->ref.agent = optional_text(member(input_.value, "tool_input", "agent_name"));
      child->apply(gemini_policy(child->ref.directory.value_or("/")));
      child->report<ReportMessage>({}, {.deliver = false});
    }
  }

  std::optional<HookSession> subagent() {
    if (!session_.mark.subagent) return std::nullopt;
    return std::make_optional<HookSession>(client_, gemini_host, input_.value,
                                           *session_.mark.subagent);
  }

  void stopped() {
    session_.look_up(false);
    if (!session_.known) return;
    catch_up();
    session_.save();
  }

  void catch_up() {
    const fs::path directory = session_.ref.directory.value_or("/");
    bool new_chat = false;
    auto findings = session_.read(input_.field("transcript_path"),
                                  [&](const json::value& row, std::int64_t start, Findings& found) {
                                    read_gemini_row(row, start, new_chat, directory, found);
                                    new_chat = member(row, "$set", "sessionId").is_string();
                                  });
    if (!findings) return;
    if (!findings->usage.empty() || !findings->earlier_usage.empty())
      session_.mark.usage_in_transcript = true;
    const std::optional<Findings::Boundary> boundary = findings->boundary;
    if (session_.has_earlier_history() && (boundary || !findings->loaded.empty())) {
      if (boundary) session_.mark.compaction = boundary->key;
      session_.adopt(*findings);
    } else if (boundary) {
      // The requests before it belong to the epoch that it ends.
      session_.report_usage(std::exchange(findings->earlier_usage, {}), findings->from);
      compacted(boundary->key, findings->present, boundary->summary.value_or(""));
    }
    session_.report_requests(*findings);
  }

  /// Where recording is off, the snapshot shows only in the request.
  void follow_unrecorded_snapshot(std::string_view first_message) {
    const std::size_t at = first_message.find(snapshot_tag);
    const std::optional<std::string>& last = session_.mark.compaction;
    if (at == std::string_view::npos || !session_.known || (last && !last->starts_with("text-")))
      return;
    const std::string_view snapshot =
        first_message.substr(at, first_message.rfind("</state_snapshot>") - at);
    const std::string key = fmt::format("text-{:x}", std::hash<std::string_view>()(snapshot));
    if (last != key) compacted(key, {}, snapshot);
  }

  void compacted(const std::string& key, std::vector<ContextItem> kept, std::string_view summary) {
    session_.mark.compaction = key;
    session_.report<ReportCompacted>({.key = key, .kept = std::move(kept)}, {.deliver = false});
    session_.report<ReportSummary>({.text = std::string(summary), .key = key});
  }

  Client& client_;
  const HookInput& input_;
  HookSession session_;
};

}  // namespace

void gemini_cli(Client& client, const Invocation& invocation) {
  const HookInput input(invocation);
  GeminiHook(client, input).run();
}

}  // namespace reprise::hook
