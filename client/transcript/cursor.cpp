#include "client/transcript/cursor.hpp"

#include <utility>

#include "base/text/digest.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lists.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

constexpr std::size_t longest_text = 64'000;
constexpr std::size_t longest_argument = 256'000;  ///< A patch names its files throughout.
constexpr std::size_t longest_skill = std::size_t{2} << 20U;
constexpr std::size_t most_skill_reads = 24;

/// Only a text that may be a skill is worth sending whole.
bool begins_like_skill(std::string_view text) {
  return text.substr(0, longest_text).find("description:") != std::string_view::npos;
}

}  // namespace

void Batch::add(Event event) {
  if (event.id == "") event.id.reset();  // The daemon would refuse the whole batch.
  shorten(event);
  events_.push_back(std::move(event));
}

bool Batch::is_full() const {
  // A call of this size fits in the socket's buffer, and both sides reuse its memory for the next.
  constexpr std::size_t most_events = 300;
  constexpr std::size_t most_bytes = 100'000;
  return events_.size() >= most_events || bytes_ >= most_bytes;
}

Events Batch::take() {
  bytes_ = 0;
  return std::exchange(events_, {});
}

void Batch::shorten(std::string& text, std::size_t most) {
  if (text.size() > most) text = without_middle(text, static_cast<std::int64_t>(most), cut_mark);
  bytes_ += text.size();
}

void Batch::shorten(json::value& arguments) {
  if (json::string* text = arguments.if_string()) {
    if (text->size() > longest_argument) *text = without_middle(*text, longest_argument, "\n");
    bytes_ += text->size();
  } else if (json::array* elements = arguments.if_array()) {
    for (json::value& each : *elements) shorten(each);
  } else if (json::object* members = arguments.if_object()) {
    for (auto& each : *members) shorten(each.value());
  }
}

void Batch::shorten(std::optional<std::string>& text, std::size_t most) {
  if (text) shorten(*text, most);
}

void Batch::shorten(const Event& event, event::ToolCall& call) {
  shorten(call.arguments);
  if (!event.id || event.from_hook || !may_read_skill(call)) return;
  auto& ids = cursor_.skill_reads ? *cursor_.skill_reads : cursor_.skill_reads.emplace();
  ids.push_back(*event.id);
  keep_last(ids, most_skill_reads);
}

void Batch::shorten(const Event& event, event::ToolResult& result) {
  const bool is_awaited =
      event.from_hook || (cursor_.skill_reads && std::erase(*cursor_.skill_reads, event.id) > 0);
  shorten(result.text, is_awaited || begins_like_skill(result.text) ? longest_skill : longest_text);
}

void Batch::shorten(Event& event) {
  std::visit(
      [&]<class What>(What& what) {
        if constexpr (std::is_same_v<What, event::ToolCall> ||
                      std::is_same_v<What, event::ToolResult>) {
          shorten(event, what);
        } else if constexpr (std::is_same_v<What, event::UserMessage>) {
          if (!what.fingerprint && !what.text.empty()) what.fingerprint = short_digest(what.text);
          shorten(what.text, longest_text);
        } else if constexpr (std::is_same_v<What, event::JobChanged>) {
          shorten(what.output, longest_text);
        } else if constexpr (std::is_same_v<What, event::SubagentChanged>) {
          shorten(what.subagent.conclusion, longest_text);
        } else if constexpr (std::is_same_v<What, event::ModelMessage>) {
          shorten(what.text, longest_text);
        } else if constexpr (requires { what.text; }) {
          shorten(what.text, longest_skill);
        } else if constexpr (requires { what.kept; }) {
          for (Event& each : what.kept) shorten(each);
        }
      },
      event.what);
}

}  // namespace reprise
