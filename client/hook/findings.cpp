#include "client/hook/findings.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "base/text/digest.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"
#include "proto/redaction.hpp"
#include "proto/tags.hpp"

namespace reprise {

std::optional<ContextItem> item_opened_by(std::string_view rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" >"));
  ContextItem item{.seen_as = Channel::skill};
  if (word == tag::catalog) item.kind = Kind::catalog;
  if (word == tag::bootstrap) item.kind = Kind::bootstrap;
  if (item.kind) return item;

  constexpr std::string_view name_lead = " name=\"";
  rest.remove_prefix(word.size());
  if (!rest.starts_with(name_lead)) return std::nullopt;
  rest.remove_prefix(name_lead.size());
  if (word != tag::skill && word != tag::pin && word != tag::note) return std::nullopt;
  item.name = rest.substr(0, rest.find('"'));
  item.kind = word == tag::skill ? Kind::skill : Kind::pins;
  return item;
}

std::string words_id(std::string_view turn, std::string_view text) {
  return std::string(turn).append(":").append(short_digest(text));
}

bool Findings::has_only_usage() const {
  return !usage.empty() && !boundary && given.empty() && present.empty() && rewinds.empty();
}

void Findings::add_usage(Request request, std::optional<Timestamp> time) {
  if (request.input_tokens + request.output_tokens == 0) return;
  if (!usage.empty() && usage.back().key == request.key) usage.pop_back();
  request.at = time;
  usage.push_back(std::move(request));
  if (boundary && !std::exchange(boundary->answered, true)) boundary->answered_at = time;
}

void Findings::add_boundary(std::string key, std::int64_t offset) {
  std::ranges::move(std::exchange(usage, {}), std::back_inserter(earlier_usage));
  present.clear();
  held.clear();
  boundary = {.key = std::move(key), .offset = offset};
}

void Findings::add_given(std::optional<ContextItem> item, std::optional<Timestamp> time) {
  if (!item) return;
  item->at = time;
  given.push_back(*item);
  present.push_back(std::move(*item));
}

void Findings::add_words(UserWords typed) {
  constexpr std::int64_t heaviest_sent = 48'000;
  if (is_blank(typed.text)) return;
  if (!typed.fingerprint) typed.fingerprint = short_digest(typed.text);
  hold_words(*typed.fingerprint);
  typed.text = without_middle(typed.text, heaviest_sent, cut_mark);
  words.push_back(std::move(typed));
}

void Findings::add_command(Command command) {
  if (command.failed == true && command.id) hold_output(*command.id);
  commands.push_back(std::move(command));
}

void Findings::add_subagent(Subagent subagent) {
  if (subagent.id.empty()) return;
  if (subagent.conclusion) hold_output(subagent.id);
  subagents.push_back(std::move(subagent));
}

void Findings::hold_words(std::string fingerprint) {
  held.push_back({.name = std::move(fingerprint), .kind = Kind::words});
}

void Findings::hold_output(std::string_view id) {
  held.push_back({.name = std::string(id), .kind = Kind::task});
}

std::vector<ContextItem> Findings::with_held(std::vector<ContextItem> items) const {
  constexpr std::size_t most_held = 2000;
  const auto latest = std::span(held).last(std::min(held.size(), most_held));
  items.insert(items.end(), latest.begin(), latest.end());
  return items;
}

void Findings::add_rewind(Timestamp after, Timestamp until) {
  if (until <= after) return;
  rewinds.push_back({.after = after, .until = until, .key = std::to_string(until)});
  const auto is_undone = [&](const ContextItem& item) {
    return item.at > after && item.at <= until;
  };
  std::erase_if(given, is_undone);
  std::erase_if(present, is_undone);
  // What an earlier turn began has ended all the same.
  std::erase_if(commands, [](const Command& each) { return !each.job || !each.command.empty(); });
  std::erase_if(subagents, [](const Subagent& each) { return each.title.has_value(); });
  if (boundary && boundary->time > after) boundary.reset();
}

void Findings::add_injected(std::string_view text) {
  if (boundary && !boundary->answered) boundary->injected.emplace_back(text);
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const auto item = line.starts_with('<') ? item_opened_by(line.substr(1)) : std::nullopt;
    if (item) present.push_back(*item);
  }
}

}  // namespace reprise
