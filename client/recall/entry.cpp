#include "client/recall/entry.hpp"

#include <string_view>
#include <utility>

namespace reprise {
namespace {

void append_values(const json::value& value, std::string& text) {
  if (value.is_string()) text.append("\n").append(text_of(value));
  if (value.is_number()) text.append("\n").append(serialize_json(value));
  for (const json::value& each : elements_of(value)) append_values(each, text);
  if (!value.is_object()) return;
  for (const auto& each : value.get_object()) append_values(each.value(), text);
}

/// A tool's name and the strings in its arguments, each on a line. Empty for recall itself, which
/// would always find its own query.
std::string text_of_call(std::string_view tool, const json::value& arguments) {
  std::string text(tool);
  append_values(arguments, text);
  const bool is_recall = tool.ends_with("recall") ||
                         text.find("\nreprise recall ") != std::string::npos ||
                         text.find("reprise__recall(") != std::string::npos;
  return is_recall ? "" : text;
}

std::optional<Entry> entry_in(Event& event) {
  return std::visit(
      []<class What>(What& what) -> std::optional<Entry> {
        if constexpr (std::is_same_v<What, event::UserMessage>) {
          return Entry{.text = std::move(what.text), .fingerprint = std::move(what.fingerprint)};
        } else if constexpr (std::is_same_v<What, event::UserDecision>) {
          return Entry{.text = std::move(what.text), .begins_turn = false};
        } else if constexpr (std::is_same_v<What, event::ModelMessage> ||
                             std::is_same_v<What, event::PlanApproved>) {
          return Entry{Speaker::model, std::move(what.text)};
        } else if constexpr (std::is_same_v<What, event::ToolCall>) {
          return Entry{Speaker::tool_call, text_of_call(what.tool, what.arguments)};
        } else if constexpr (std::is_same_v<What, event::ToolResult>) {
          if (!what.unseen.value_or(false))
            return Entry{Speaker::tool_result, std::move(what.text)};
        } else if constexpr (std::is_same_v<What, event::Attachment>) {
          return Entry{Speaker::tool_result, std::move(what.text)};
        } else if constexpr (std::is_same_v<What, event::Instructions>) {
          if (!what.restored.value_or(false))
            return Entry{Speaker::tool_result, what.text.value_or("")};
        }
        return std::nullopt;
      },
      event.what);
}

}  // namespace

std::optional<Entry> entry_of(Event event) {
  std::optional<Entry> entry = entry_in(event);
  if (!entry || entry->text.empty()) return std::nullopt;
  entry->at = event.at;
  return entry;
}

}  // namespace reprise
