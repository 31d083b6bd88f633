#include "proto/redaction.hpp"

#include <algorithm>

#include "base/secrets/mask.hpp"
#include "base/text/digest.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/failure_lines.hpp"
#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"

namespace reprise {
namespace {

constexpr std::int64_t heaviest_message = 32'000;
constexpr std::int64_t heaviest_conclusion = 800;
constexpr std::int64_t heaviest_title = 120;

/// It masks more than it keeps, since the sign of a credential may be in what is cut.
std::string masked_within(std::string_view text, std::int64_t weight, std::string_view mark) {
  constexpr std::int64_t margin = 16'000;
  const std::string plain = without_controls(without_middle(trim(text), weight + margin, mark));
  return without_middle(trim(mask_text(plain)), weight, mark);
}

}  // namespace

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

UserWords redact_for_storage(UserWords words) {
  if (!words.fingerprint) words.fingerprint = short_digest(words.text);
  words.text = masked_within(words.text, heaviest_message, cut_mark);
  return words;
}

}  // namespace reprise
