#include "client/hosts/lectic/thread.hpp"

#include <algorithm>
#include <array>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "base/text/shell.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hook/tool_call.hpp"

namespace reprise::hosts::lectic {
namespace {

void read_tool_call(std::string_view call, const std::string& id, Findings& findings) {
  const std::string_view tag = call.substr(0, call.find('\n'));
  const std::string name(between(tag, "with=\"", "\"").value_or(""));
  const std::size_t results_at = std::min(call.size(), call.find("\n<results>"));
  const std::string results = unescaped(call.substr(results_at));
  if (between(tag, " kind=\"", "\"") == "agent") {
    std::string_view conclusion = enclosed(results, "<result ", "\n</result>").value_or("");
    take_line(conclusion);
    return findings.add_subagent({id, RunState::ended, name, std::string(conclusion)});
  }
  const auto exit =
      count_after(results.substr(std::min(results.size(), results.rfind("<exitCode>"))), ">");
  if (!exit || skill_printed(results)) return;
  Command command{.command = name, .failed = exit != 0, .id = id, .exit = exit};
  const std::string arguments = unescaped(call.substr(0, results_at));
  for (std::string_view rest = arguments;
       const auto word = between(rest, "<item>\n", "\n</item>");) {
    command.command.append(" ").append(shell_word(*word));
    rest.remove_prefix(static_cast<std::size_t>(word->data() - rest.data()) + word->size());
  }
  if (exit != 0) {
    command.error =
        output_to_report(std::string(enclosed(results, "<stdout>", "</stdout>").value_or(""))
                             .append(enclosed(results, "<stderr>", "</stderr>").value_or("")));
  }
  findings.add_command(std::move(command));
}

}  // namespace

std::string typed_in(const Passage& message) {
  std::string typed;
  for (std::string_view rest = message.text; !rest.empty();) {
    const std::size_t comment = std::min(rest.size(), rest.find("<!--"));
    typed += rest.substr(0, comment);
    const std::size_t end = rest.find("-->", comment);
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 3);
  }
  for (const std::string_view directive : {":compact[]", ":reset[]"}) {
    if (const std::size_t at = typed.find(directive); at != std::string::npos)
      typed.erase(at, directive.size());
  }
  return std::string(trim(typed));
}

Findings words_of(const Document& conversation, Timestamp now) {
  constexpr std::size_t most_passages = 400;
  const std::vector<Passage>& all = conversation.passages;
  Findings findings;
  for (std::size_t place = conversation.first_in_force; place < all.size(); ++place) {
    const bool is_wanted = findings.words.empty() || all.size() - place <= most_passages;
    if (!all[place].by_user || !is_wanted) continue;
    std::string typed = typed_in(all[place]);
    std::string id = words_id(std::to_string(place), typed);
    findings.add_words({.text = std::move(typed), .id = std::move(id), .at = now});
    if (all[place].text.data() < conversation.context.data()) findings.held.clear();
  }
  return findings;
}

void read_calls(std::string_view answer, std::optional<std::string>& last_call,
                Findings& findings) {
  const std::optional<std::string> known = last_call;
  while (const auto call = take_tool_call(answer)) {
    // A provider may use an id twice.
    last_call = short_digest(*call);
    if (last_call == known) {
      findings = {};
    } else {
      read_tool_call(*call, *last_call, findings);
    }
  }
}

}  // namespace reprise::hosts::lectic
