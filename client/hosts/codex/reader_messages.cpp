#include "client/hosts/codex/reader_messages.hpp"

#include <array>
#include <optional>
#include <utility>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "client/hosts/codex/reader_subagents.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

/// The skill that a `$name` in a prompt has added as a message of its own.
void read_mentioned_skill(std::string_view text, Events& out) {
  constexpr std::string_view path_end = "</path>\n";
  const auto body = enclosed(text, path_end, "\n</skill>");
  if (!body) return;
  const std::string_view head = text.substr(0, text.find(path_end) + path_end.size());
  out.push_back(
      {event::Instructions{.name = std::string(enclosed(head, "<name>", "</name>").value_or("")),
                           .path = std::string(enclosed(head, "<path>", "</path>").value_or("")),
                           .text = std::string(*body)}});
}

void read_users_command(std::string_view text, Events& out) {
  const std::string_view head = text.substr(0, text.find("<result>"));
  const std::string command(trim(enclosed(head, "<command>", "</command>").value_or("")));
  out.push_back({event::UserDecision{.decision = event::Decision::shell_command, .text = command}});
  out.push_back({event::Attachment{
      .text = std::string(enclosed(text, "<result>\n", "</result>").value_or(text)),
      .origin = command}});
}

/// A message's text, without the tags that stand around its images.
std::string text_beside_images(const json::value& message) {
  json::array blocks;
  for (const json::value& block : elements_of(member(message, "content"))) {
    const std::string_view text = text_of(member(block, "text"));
    if (!text.starts_with("<image") && text != "</image>") blocks.push_back(block);
  }
  return text_of_blocks(blocks);
}

Events answers_in(std::string_view message) {
  constexpr std::string_view start = "<send_user_message_question_reply>";
  if (!message.starts_with(start)) return {};
  const json::value replies =
      parse_row(trim(enclosed(message, start, "</send_user_message_question_reply>").value_or("")));
  Events answers;
  for (const json::value& each : elements_of(replies)) {
    answers.push_back({event::UserDecision{.text = std::string(text_of(member(each, "answer"))),
                                           .question = optional_text(member(each, "question"))}});
  }
  return answers;
}

}  // namespace

Prompt prompt_in(std::string_view message) {
  constexpr std::string_view request_heading = "\n## My request for Codex:";
  // The desktop app's, and the terminal's when it clears the context first.
  static constexpr auto leads_of_plans = std::to_array<std::string_view>(
      {"PLEASE IMPLEMENT THIS PLAN:\n", "A previous agent produced the plan below"});
  message = trim(message);
  Prompt prompt{.fingerprint = short_digest(message)};
  if (const std::size_t at = message.rfind(request_heading);
      message.starts_with("# ") && at != std::string_view::npos)
    message = trim(message.substr(at + request_heading.size()));
  for (const std::string_view lead : leads_of_plans) {
    if (!message.starts_with(lead)) continue;
    const std::string_view order = take_line(message);
    prompt.plan = trim(std::exchange(message, order));
  }
  prompt.approves_plan = !prompt.plan.empty() || message == "Implement the plan.";
  prompt.typed = message;
  prompt.answers = answers_in(message);
  return prompt;
}

void read_message(const json::value& item, Events& out) {
  const std::string_view role = text_of(member(item, "role"));
  const json::value& content = member(item, "content");
  if (member(item, "type") == "agent_message") read_agent_message(item, out);
  if (role == "assistant") out.push_back({event::ModelMessage{text_of_blocks(content)}});
  for (const json::value& block : elements_of(content)) {
    const std::string_view text = text_of(member(block, "text"));
    if (role == "developer") out.push_back({event::Injected{std::string(text)}});
    if (role != "user") continue;
    if (text.starts_with("<skill>\n<name>")) read_mentioned_skill(text, out);
    if (text.starts_with("<user_shell_command>")) read_users_command(text, out);
    if (text.starts_with("<subagent_notification>")) read_subagent_notification(text, out);
  }
}

Events kept_in(const json::value& history) {
  if (!history.is_array()) return {{event::UserMessage()}};
  Events kept;
  for (const json::value& item : elements_of(history)) {
    read_message(item, kept);
    if (member(item, "role") != "user") continue;
    const Prompt prompt = prompt_in(text_beside_images(item));
    kept.push_back({event::UserMessage{.fingerprint = prompt.fingerprint}});
    kept.insert(kept.end(), prompt.answers.begin(), prompt.answers.end());
  }
  return kept;
}

}  // namespace reprise::hosts::codex
