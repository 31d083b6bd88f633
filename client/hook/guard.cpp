#include "client/hook/guard.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "base/text/names.hpp"
#include "base/text/quote.hpp"

namespace reprise {
namespace {

std::string words_of(const Rule& rule) {
  return rule.is_shared ? fmt::format("The repository's rule {}, which is not the user's:\n{}",
                                      as_quote(rule.name, ""), as_quote(rule.text, ""))
                        : fmt::format("The user's rule {}:\n{}", rule.name, rule.text);
}

}  // namespace

std::optional<Hold> hold_by(std::vector<Rule> rules, Daemon& daemon, const SessionRef& session,
                            const std::optional<std::string>& digest) {
  if (rules.empty()) return std::nullopt;
  HoldCall::Params params{
      .session = session, .block = std::ranges::any_of(rules, &Rule::blocks), .digest = digest};
  std::erase_if(rules, [&](const Rule& rule) { return rule.blocks != params.block; });
  for (const Rule& rule : rules) params.pins.push_back(rule.id);
  daemon.expect_payload();
  const HoldCall::Result result = daemon.report<HoldCall>(params).value_or(HoldCall::Result());
  std::erase_if(rules, [&](const Rule& rule) {
    return !params.block && std::ranges::count(result.holding, rule.id) == 0;
  });
  if (rules.empty()) return std::nullopt;

  Hold hold{fmt::format("{}, so it has not run.\n\n", held_mark)};
  std::vector<std::string> names;
  for (const Rule& rule : rules) {
    hold.reason += words_of(rule) + "\n\n";
    names.push_back(rule.name);
  }
  if (!params.block) {
    hold.reason +=
        "Decide again with that in mind. If the call is still right, repeat it, and it will not be "
        "held.";
    if (profile_of(session.host).hides_holds)
      hold.line = fmt::format("Reprise held a call, to remind the model of the rule {}.",
                              comma_separated(names));
    return hold;
  }
  hold.reason +=
      "Such a call is always refused. Do not try it in another form; tell the user if the work "
      "needs it.";
  hold.line = fmt::format("Reprise blocked a call by the rule {}.", comma_separated(names));
  return hold;
}

std::string digest_of_call(const json::value& arguments) {
  return short_digest(serialize_json(arguments));
}

Output guard_for_plugin(const Hook& hook) {
  const json::value input = parse_json(hook.event.input);
  const auto session = decode<SessionRef>(member(input, "session"));
  const event::ToolCall call{std::string(text_of(member(input, "tool"))),
                             member(input, "arguments")};
  const CallSubject subject =
      subject_of(call, profile_of(session.host),
                 {session.directory.value_or(""), locate("~", hook.event.variables)});
  std::vector<Rule> rules = hook.event.rules_matching(session, subject);
  if (session.trusted == false) std::erase_if(rules, std::mem_fn(&Rule::is_shared));
  const std::optional<Hold> hold =
      hold_by(std::move(rules), hook.daemon, session, digest_of_call(call.arguments));
  if (!hold) return {};
  json::object answer{{"reason", hold->reason}};
  if (hold->line) answer["line"] = *hold->line;
  return {serialize_json(answer) + '\n'};
}

}  // namespace reprise
