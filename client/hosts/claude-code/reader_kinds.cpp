#include "client/hosts/claude-code/reader_kinds.hpp"

#include <fmt/core.h>

#include "base/text/lists.hpp"

namespace reprise::hosts::claude_code {
namespace {

constexpr std::string_view types =
    "user assistant queue-operation last-prompt api-request-shape content-replacement "
    // Copies and figures of requests, of which the messages have all that matters.
    "api-request api-request-route api-request-blob call-started tools-used cost-state atis-latch "
    "api-request-resumed data-flow-records data-flow-incomplete "
    // For the host's own screens and lists. The model gets none of them.
    "progress summary ai-title custom-title agent-name agent-color agent-setting tag pr-link mode "
    "permission-mode bridge-session worktree-state speculation-accept attribution-snapshot "
    "frame-link artifact-comment-monitor artifact-autoreact-ledger ended-by-model "
    // Settings, owners and links to other sessions, which a resume needs.
    "isolation-latch memory-mode dev-mods relocated history-suppression session-owner "
    "resume-head-vouch derived-from continued-in fork-context-ref observer-ref "
    // Backups of files, for undoing edits.
    "file-history-snapshot file-history-delta";

constexpr std::string_view system_subtypes =
    "compact_boundary microcompact_boundary turn_duration stop_hook_summary "
    // Shown to the user alone. A request that fails for good is followed by a message that says so.
    "informational local_command away_summary bridge_status api_error api_metrics agents_killed "
    "memory_saved permission_retry scheduled_task_fire thinking file_snapshot api_retry "
    "instruction_size_warning cloud_session_status "
    // Each answer names its model.
    "model_fallback model_consent_fallback model_refusal_fallback model_refusal_no_fallback";

constexpr std::string_view attachments =
    "file nested_memory goal_status invoked_skills hook_additional_context queued_command "
    "deferred_tools_delta "
    "tool_results_cut "
    // What the host tells the model of its surroundings, and tells it again after a compaction.
    "environment model date date_change session_context remote_session_change prompt_snapshot "
    "skill_listing dynamic_skill agent_listing_delta mcp_instructions_delta command_permissions "
    "output_style language instructions relevant_memories critical_system_reminder "
    "plan_mode plan_mode_exit plan_mode_reentry plan_file_reference auto_mode auto_mode_exit "
    "ultra_effort_enter ultra_effort_exit ultrathink_effort compact_file_reference "
    "output_style_instructions sandbox_instructions session_settings context_sections proactivity "
    "mcp_dropped_tools_delta hook_plugin_listing advisor_tool repl_mcp_needs_auth "
    "tool_hosts_notice tool_hosts_correction team_context coordinator_context fork_briefing "
    "account_memory_recall cowork_memory_context memory_update workflow_size_guideline_change "
    // Remarks on one prompt or one result.
    "at_mention_reference peer_mention skill_mention unknown_command_fallback inlined_image_paths "
    "workflow_keyword_request read_truncation_notice bash_output_audience_note output_limit_note "
    // From other agents and services, and so not the user's words.
    "teammate_mailbox poll_events dir_sync_notice artifact_opening_prefetch "
    // Records for the host itself, which the model does not get.
    "credential_org deferred_tools_record prompt_render_point prefix_delta thread_state "
    "thinking_drop thinking_stripped advisor_stripped withheld_memory tool_host_result_lines "
    "session_cron_carry attention_budget context_efficiency batching_reminder_sent "
    "secondary_reminder_sent "
    // Reminders of what other rows have.
    "task_reminder todo_reminder task_status token_usage total_tokens_reminder budget_usd "
    "compaction_reminder max_turns_reached output_token_usage elapsed_time_reminder "
    "batching_reminder secondary_reminder silent_turn_reminder tool_search_usage_reminder "
    "verify_plan_reminder "
    // The state of files and of the editor at one moment.
    "edited_text_file edited_image_file diagnostics directory already_read_file pdf_reference "
    "opened_file_in_ide selected_lines_in_ide mcp_resource agent_mention structured_output "
    "selected_lines_in_diff "
    // How the hooks have fared.
    "hook_success hook_system_message hook_non_blocking_error hook_blocking_error hook_cancelled "
    "hook_error_during_execution hook_stopped_continuation hook_permission_decision "
    "hook_deferred_tool async_hook_response";

}  // namespace

std::optional<std::string> unknown_kind_of(const json::value& row) {
  const std::string_view type = text_of(member(row, "type"));
  if (type != "system" && type != "attachment")
    return is_one_of(type, types) ? std::nullopt : std::optional<std::string>(type);
  const std::string_view subtype =
      text_of(type == "system" ? member(row, "subtype") : member(row, "attachment", "type"));
  if (is_one_of(subtype, type == "system" ? system_subtypes : attachments)) return std::nullopt;
  return fmt::format("{}/{}", type, subtype);
}

}  // namespace reprise::hosts::claude_code
