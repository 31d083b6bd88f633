#include "client/hosts/gemini-cli/redaction.hpp"

#include <algorithm>

#include "client/hosts/gemini-cli/reader_messages.hpp"

namespace reprise::hosts::gemini_cli {

std::optional<std::string> text_as_sent(std::span<const json::value> request,
                                        const std::string& recorded, bool is_last) {
  const auto has_it = [&](const json::value& message) {
    return text_of(member(message, "content")).find(recorded) != std::string_view::npos;
  };
  if (std::ranges::any_of(request, has_it)) return recorded;
  if (request.empty() || !is_last) return std::nullopt;
  return std::string(after_opening(text_of(member(request.back(), "content"))));
}

void redact(Event& event, const MessageTexts& message) {
  const std::optional<std::string>& sent = message.sent;
  if (sent ? *sent == message.recorded : message.hooks == UserHooks::none) return;
  // A later hook sees the replay too, and redacts it again. An earlier one does not.
  const bool may_restore = message.hooks == UserHooks::after_reprise;
  if (auto* words = std::get_if<event::UserMessage>(&event.what)) {
    words->fidelity = sent ? Fidelity::rewritten : Fidelity::unscreened;
    if (!may_restore) words->text = sent ? rewritten_words(words->text, *sent) : "";
  } else if (auto* command = std::get_if<event::Instructions>(&event.what)) {
    if (!may_restore && command->channel == Channel::command) command->text = sent;
  } else if (auto* attached = std::get_if<event::Attachment>(&event.what)) {
    if (!may_restore) attached->text = sent.value_or("");
  } else if (auto* own_command = std::get_if<event::UserDecision>(&event.what)) {
    if (!may_restore) own_command->text.clear();
  }
}

}  // namespace reprise::hosts::gemini_cli
