#include "client/hosts/copilot/reader_kinds.hpp"

#include "base/text/lists.hpp"

namespace reprise::hosts::copilot {
namespace {

constexpr std::string_view types =
    "hook.start assistant.turn_start assistant.turn_end assistant.message session.usage_record "
    "tool.execution_start tool.execution_complete tool.user_requested user.message abort "
    "system.notification skill.invoked skill.invoked_ref subagent.started subagent.completed "
    "subagent.failed permission.completed human_response.recorded session.start session.resume "
    "session.info session.error session.compaction_start session.compaction_complete "
    "session.context_cleared session.truncation "
    // What Copilot tells the model of its surroundings, and tells it again after a compaction.
    "system.message tool_search.activated session.context_changed session.mode_notice_delivered "
    // Other rows have the same, or have what came of it.
    "hook.end skill.context_delivered skill.context_delivered_ref session.usage_checkpoint "
    "session.shutdown session.task_complete session.completion_receipt session.plan_changed "
    "session.workspace_file_changed external_tool.requested external_tool.completed "
    // Settings, and the choice of a model.
    "session.model_change session.model_deselected session.mode_changed "
    "session.auto_mode_resolved session.permissions_changed session.session_limits_changed "
    "session.remote_steerable_changed session.autopilot_objective_changed session.handoff "
    "session.request_body_compression_disabled subagent.configured subagent.selected "
    "subagent.deselected mcp.oauth_recovery_completed session.permission_recovery "
    // For Copilot's own screens, or no text.
    "session.warning assistant.reasoning session.binary_asset";

}  // namespace

bool is_known_type(std::string_view type) {
  // How Copilot arrives at a permission, a model or a timed prompt, and what it draws.
  const auto is_in = [type](std::string_view family) { return type.starts_with(family); };
  return is_one_of(type, types) ||
         any_in("permission. session.fusion_ assistant.fusion_ session.schedule_ session.canvas.",
                is_in);
}

}  // namespace reprise::hosts::copilot
