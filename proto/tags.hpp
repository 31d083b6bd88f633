// The tags around each kind of payload. The daemon writes them, and adapters find them again in
// their hosts' transcripts.
#pragma once

#include <string_view>

namespace reprise::tag {

inline constexpr std::string_view bootstrap = "superpowers-bootstrap";
inline constexpr std::string_view catalog = "available-skills";
inline constexpr std::string_view skill = "skill";
inline constexpr std::string_view notice = "reprise-notice";
inline constexpr std::string_view pin = "pin";
inline constexpr std::string_view note = "model-note";
inline constexpr std::string_view task = "task-state";
inline constexpr std::string_view words = "user-words";
inline constexpr std::string_view message = "user-said";
inline constexpr std::string_view agent = "agent-said";
inline constexpr std::string_view earlier_agent = "earlier-agent-said";
inline constexpr std::string_view plan = "approved-plan";
inline constexpr std::string_view continuation = "continued-work";
inline constexpr std::string_view suggestion = "suggested-skills";
inline constexpr std::string_view summary = "summary";

}  // namespace reprise::tag
