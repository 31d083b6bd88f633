#include "proto/redaction.hpp"

#include <algorithm>

#include "base/secrets/credentials.hpp"
#include "base/secrets/mask.hpp"
#include "base/text/digest.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/failure_lines.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/tokens.hpp"

namespace reprise {
namespace {

constexpr std::int64_t heaviest_message = 32'000;
constexpr std::int64_t heaviest_answer = 8000;
constexpr std::int64_t heaviest_conclusion = 800;
constexpr std::int64_t heaviest_title = 120;

/// It masks more than it keeps, since the sign of a credential may be in what is cut.
std::string masked_within(std::string_view text, std::int64_t weight, std::string_view mark) {
  constexpr std::int64_t margin = 16'000;
  const std::string plain = without_controls(without_middle(trim(text), weight + margin, mark));
  return without_middle(trim(mask_text(plain)), weight, mark);
}

/// Members of any fact, and the events and methods whose `text` is meant.
constexpr std::string_view members_as_given =
    "session from to id key words commands arguments output kept present given loaded injected";
constexpr std::string_view texts_as_given =
    "prompt_submitted user_message user_decision plan_approved goal_changed model_message "
    "tool_result "
    "attachment instructions injected session.message skills.loaded";
/// Any other string without a blank is an id or a path, which may look like a token.
constexpr std::string_view prose_members = "text content title conclusion question reason handoff";

/// `Value` may be const. `kind` is the type of the event that has it, or else the method.
template <class Value, class Visit>
void for_each_text(Value& value, std::string_view key, std::string_view kind, const Visit& visit) {
  if (auto* elements = value.if_array()) {
    for (Value& each : *elements) for_each_text(each, key, kind, visit);
  } else if (auto* members = value.if_object()) {
    if (key == "events") kind = text_of(member(value, "type"));
    for (auto& each : *members) {
      if (!is_one_of(each.key(), members_as_given))
        for_each_text<Value>(each.value(), each.key(), kind, visit);
    }
  } else if (value.is_string() && !(key == "text" && is_one_of(kind, texts_as_given)) &&
             (text_of(value).find(' ') != std::string_view::npos ||
              is_one_of(key, prose_members))) {
    visit(value);
  }
}

}  // namespace

std::optional<json::value> with_texts_masked(std::string_view method, const json::value& params) {
  bool has_credential = false;
  for_each_text(params, "", method, [&](const json::value& text) {
    has_credential = has_credential || !credentials_in(text_of(text), TextKind::prose).empty();
  });
  if (!has_credential) return std::nullopt;
  json::value masked = params;
  for_each_text(masked, "", method, [](json::value& text) { text = mask_text(text_of(text)); });
  return masked;
}

Command redact_for_storage(Command command) {
  if (!command.fingerprint && !command.command.empty())
    command.fingerprint = short_digest(one_line(command.command));
  command.command = mask_command(command.command);
  if (command.failed != true) {
    command.error.reset();
    command.exit.reset();
  }
  constexpr std::int64_t heaviest_examined = 48'000;
  if (command.error)
    command.error = failure_lines(masked_within(*command.error, heaviest_examined, "\n"));
  if (command.error == "") command.error.reset();
  return command;
}

Subagent redact_for_storage(Subagent subagent) {
  if (subagent.title)
    subagent.title = masked_within(one_line(*subagent.title), heaviest_title, " ... ");
  if (subagent.conclusion) {
    subagent.conclusion = weight_of(trim(*subagent.conclusion)) > heaviest_conclusion
                              ? std::string(too_long_mark)
                              : masked_within(*subagent.conclusion, 2 * heaviest_conclusion, "\n");
  }
  if (subagent.conclusion == "") subagent.conclusion.reset();
  return subagent;
}

std::string message_for_storage(std::string_view text) {
  return masked_within(text, heaviest_message, cut_mark);
}

std::string answer_for_storage(std::string_view text) {
  return masked_within(text, heaviest_answer, cut_mark);
}

UserWords redact_for_storage(UserWords words) {
  if (!words.fingerprint) words.fingerprint = short_digest(words.text);
  if (pin_request_in(words.text)) return words;
  words.text = message_for_storage(words.text);
  return words;
}

std::string stored_title(std::string_view text) {
  constexpr std::int64_t heaviest = 100;
  std::string line = replace_masks(text, [](std::string_view) { return std::string(mask_stars); });
  // A host wraps a paste in a tag. No tag of HTML has an underscore in its name.
  for (std::size_t at = 0; (at = line.find('<', at)) != std::string::npos;) {
    const std::size_t end = line.find_first_of("<>\n", at + 1);
    const bool is_hosts =
        end != std::string::npos && line[end] == '>' &&
        line.find('_', at) < line.find_first_of(" >", at) &&
        (at == 0 || line[at - 1] == '\n' || line[at - 1] == ' ' || line[at + 1] == '/');
    if (is_hosts) line.replace(at, end + 1 - at, " ");
    ++at;
  }
  line = one_line(line);
  const std::string_view start = prefix_within(line, heaviest);
  return start.size() < line.size() ? std::string(trim(start)) + "..." : line;
}

std::string request_title(std::string_view text) {
  constexpr std::int64_t heaviest_start = 2000;
  return stored_title(masked_within(text, heaviest_start, cut_mark));
}

}  // namespace reprise
