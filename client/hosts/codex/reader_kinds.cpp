#include "client/hosts/codex/reader_kinds.hpp"

#include <string_view>

#include <fmt/core.h>

#include "base/text/lists.hpp"

namespace reprise::hosts::codex {
namespace {

constexpr std::string_view row_types =
    "session_meta turn_context token_usage_record compacted world_state "
    // The tools that a client adds, which Codex offers again after a compaction.
    "dynamic_tools_updated "
    // The model gets neither a score of a call's risk nor the log of a talk by voice.
    "security_risk_score realtime_item "
    // How a message between agents was delivered. The message has a row of its own.
    "inter_agent_communication inter_agent_communication_metadata";

constexpr std::string_view response_items =
    "message agent_message function_call function_call_output custom_tool_call "
    "custom_tool_call_output local_shell_call web_search_call tool_search_call "
    // The model's thoughts, and the summary of the provider's compaction. Both are encrypted.
    "reasoning compaction context_compaction "
    // Definitions of tools, an image, and a backup for undoing edits.
    "additional_tools tool_search_output image_generation_call ghost_snapshot "
    // Settings for the provider, and the item that asks it to compact.
    "configuration_update compaction_trigger";

constexpr std::string_view event_messages =
    "token_count task_started task_complete turn_aborted user_message exec_command_end "
    "patch_apply_end sub_agent_activity thread_rolled_back context_compacted thread_goal_updated "
    // For the screen. A response item has the same.
    "agent_message agent_reasoning agent_reasoning_raw_content mcp_tool_call_end web_search_end "
    "image_generation_end view_image_tool_call dynamic_tool_call_request "
    "dynamic_tool_call_response collab_agent_spawn_end collab_agent_interaction_end "
    "collab_waiting_end collab_close_end collab_resume_end entered_review_mode exited_review_mode "
    // The model gets none of these.
    "thread_settings_applied thread_name_updated guardian_assessment undo_completed error";

constexpr std::string_view completed_items =
    "UserMessage Plan CommandExecution FileChange CollabAgentToolCall SubAgentActivity "
    "ContextCompaction "
    // For the screen. A response item has what the model got of them.
    "AgentMessage Reasoning HookPrompt McpToolCall DynamicToolCall FunctionCallOutput WebSearch "
    "ImageView ImageGeneration Sleep Extension EnteredReviewMode ExitedReviewMode";

std::optional<std::string> unless_among(std::string_view known, std::string_view group,
                                        const json::value& fields) {
  const std::string_view type = text_of(member(fields, "type"));
  return is_one_of(type, known) ? std::nullopt : std::optional(fmt::format("{}{}", group, type));
}

}  // namespace

std::optional<std::string> unknown_kind_of(const json::value& row) {
  const json::value& payload = member(row, "payload");
  if (member(row, "type") == "response_item")
    return unless_among(response_items, "response_item/", payload);
  if (member(row, "type") != "event_msg") return unless_among(row_types, "", row);
  if (member(payload, "type") == "item_completed")
    return unless_among(completed_items, "item_completed/", member(payload, "item"));
  return unless_among(event_messages, "event_msg/", payload);
}

}  // namespace reprise::hosts::codex
