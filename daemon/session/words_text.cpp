#include "daemon/session/words_text.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/text/excerpts.hpp"
#include "base/text/question_marks.hpp"
#include "base/text/quote.hpp"
#include "base/text/tokens.hpp"
#include "daemon/session/markup.hpp"
#include "daemon/session/payload.hpp"
#include "daemon/session/task.hpp"
#include "proto/codec.hpp"
#include "proto/redaction.hpp"
#include "proto/tags.hpp"

namespace reprise {
namespace {

// All of these are weights.
constexpr std::int64_t block_framing = 1000;  ///< The outer tags and the introduction.
constexpr std::int64_t message_framing = 48;
constexpr std::int64_t gap_framing = 28;  ///< The line for those that are left out.
constexpr std::int64_t least_of_message = 240;
constexpr std::int64_t short_message = 1200;
constexpr std::int64_t glimpse_of_paste = 600;
constexpr std::int64_t longest_typed = 4000;  ///< More than that is mostly pasted.
constexpr std::int64_t longest_filler = 24;
constexpr std::int64_t longest_chore = 100;

constexpr std::string_view end_of_earlier_session =
    "\n(The earlier session ends here. Any other message of the user's is newer, wherever it "
    "stands "
    "in your context.)";

/// In the order in which messages are left out.
enum class Worth : std::uint8_t { filler, chore, usual, essential };

struct Said {
  std::string lead;  ///< What it was about.
  std::string text;  ///< Escaped.
  std::string_view state;
  std::int64_t weight = 0;
  std::int64_t share = 0;  ///< How much of that comes back.
  Worth worth = Worth::usual;
  bool is_carried_over = false;
  bool is_agents = false;

  [[nodiscard]] std::int64_t framing() const { return message_framing + weight_of(lead); }
};

std::string_view state_of(const Message& message, bool is_running) {
  if (message.ending) return name_of(*message.ending);
  return is_running ? "current" : "answered";
}

std::string lead_of(const Message& message) {
  std::string lead = message.about ? "\n" + element(tag::agent, as_quote(*message.about, "")) : "";
  const std::string_view call = message.about ? "that call" : "a call";
  if (message.form == MessageForm::shell_command) lead += "\n(The user ran this themselves:)";
  if (message.form == MessageForm::refusal)
    lead += fmt::format("\n(The user refused {}, and said:)", call);
  if (message.form == MessageForm::approval)
    lead += fmt::format("\n(The user allowed {}, and said:)", call);
  return lead;
}

Worth worth_of(const Message& message, const Said& said, bool is_repeated) {
  if (said.state != "answered" || message.form != MessageForm::prompt) return Worth::usual;
  if (is_repeated && !message.about) return Worth::filler;
  const bool is_paste =
      said.weight > longest_typed || message.text.find(cut_mark) != std::string::npos;
  if (is_paste) return Worth::chore;
  if (message.led_to_work)
    return said.weight <= longest_chore && !message.about ? Worth::chore : Worth::usual;
  // Two words may be a rule, as "Use tabs" is.
  const bool is_one_word =
      said.weight <= longest_filler && said.text.find(' ') == std::string::npos;
  return is_one_word && !asks(message.about.value_or("")) ? Worth::filler : Worth::usual;
}

Said earlier_answer(const Message& message) {
  Said said{.text = as_quote(message.text, ""),
            .worth = Worth::essential,
            .is_carried_over = true,
            .is_agents = true};
  said.weight = weight_of(said.text);
  return said;
}

std::string element_of(const Said& said) {
  const std::string text = without_middle(said.text, said.share, cut_mark);
  if (said.is_agents) return "\n" + element(tag::earlier_agent, text);
  return fmt::format("{3}\n<{0} state=\"{1}\">\n{2}\n</{0}>", tag::message, said.state, text,
                     said.lead);
}

/// The user's messages that have a text, oldest first.
struct Sorted {
  std::vector<Said> lost;
  std::vector<Said> held;  ///< By the host.
};

Sorted sort_messages(const Words& words, const WordsView& view) {
  std::multiset<std::string_view> held(view.held.begin(), view.held.end());
  const auto is_shown = [](const Message& it) {
    return !it.text.empty() && it.form != MessageForm::plan;
  };
  const auto opening = std::ranges::find_if(words.messages, is_shown);
  std::size_t running = words.running_turn().size();
  std::set<std::string_view> later;
  Sorted sorted;
  for (const Message& message : std::views::reverse(words.messages)) {
    const bool is_running = running > 0;
    if (is_running) --running;
    if (!is_shown(message)) continue;
    if (message.form == MessageForm::earlier_answer) {
      sorted.lost.push_back(earlier_answer(message));
      continue;
    }
    Said said{lead_of(message), as_text(message.text), state_of(message, is_running)};
    said.weight = weight_of(said.text);
    said.is_carried_over = message.carried_over;
    const bool is_latest = later.empty();
    said.worth = worth_of(message, said, !later.insert(message.text).second);
    if (is_latest || is_running || &message == &*opening ||
        (message.carried_over && message.ending == TurnEnding::unfinished))
      said.worth = Worth::essential;
    const bool is_held = !message.carried_over &&
                         ((held.contains(every_message) && message.form == MessageForm::prompt) ||
                          !held.extract(message.fingerprint).empty());
    // A reply that the host has kept without its question makes no sense there.
    const bool lacks_question = view.host_drops_answers && message.form == MessageForm::prompt &&
                                message.about && asks(*message.about);
    (is_held && !lacks_question ? sorted.held : sorted.lost).push_back(std::move(said));
  }
  std::ranges::reverse(sorted.lost);
  std::ranges::reverse(sorted.held);
  return sorted;
}

/// Among messages of one worth the latest come first, since they may withdraw the earlier ones.
void share_out(std::vector<Said>& all, std::int64_t room) {
  std::vector<Said*> order;
  for (Said& said : std::views::reverse(all)) order.push_back(&said);
  std::ranges::stable_sort(order, std::greater(), &Said::worth);
  const auto grant = [&](Said& said, std::int64_t most) {
    const std::int64_t share = std::min(said.weight, most);
    const std::int64_t cost =
        share - said.share + (said.share == 0 ? said.framing() + gap_framing : 0);
    const bool must_come = said.worth == Worth::essential && said.share == 0;
    if (share <= said.share || (cost > room && !must_come)) return false;
    room -= cost;
    said.share = share;
    return true;
  };
  const std::int64_t sure = std::ranges::count(all, Worth::essential, &Said::worth);
  const std::int64_t for_each =
      std::clamp(room / (2 * std::max<std::int64_t>(1, sure)), least_of_message, longest_typed);
  for (Said* said : order) {
    const std::int64_t first_share =
        said->weight <= short_message ? short_message : glimpse_of_paste;
    if (!grant(*said, said->worth == Worth::essential ? for_each : first_share)) break;
  }
  std::ranges::stable_sort(order, {}, [](const Said* said) {
    return std::tuple(said->weight > longest_typed, said->worth != Worth::essential, said->weight);
  });
  for (Said* said : order) {
    if (said->share > 0) grant(*said, said->share + room);
  }
}

/// The room in which no message is left out, and only pasted ones are cut.
std::int64_t room_for_all(const std::vector<Said>& all) {
  std::int64_t room = 0;
  for (const Said& said : all) {
    const bool is_glimpsed = said.weight > longest_typed && said.worth != Worth::essential;
    room += said.framing() + gap_framing +
            (is_glimpsed ? glimpse_of_paste : std::min(said.weight, longest_typed));
  }
  return room;
}

std::string meaning_of_states(const std::set<std::string_view>& states) {
  static constexpr auto meanings = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"answered",
       " An answered message has had its turn: do not start it again, though its work may not be "
       "done."},
      {"stopped",
       " The user stopped a stopped one: it may be half done, and is not to be taken up unasked."},
      {"unfinished",
       " An unfinished one was cut off before its turn ended, as by an error or a limit."},
      {"current", " A current one belongs to the turn that you are in: go on with it."},
  });
  std::string text;
  for (const auto& [state, meaning] : meanings) text += states.contains(state) ? meaning : "";
  return text;
}

/// For a host that keeps messages without their answers, so that they look like open requests.
std::string states_of_held(const std::vector<Said>& held, std::set<std::string_view>& states) {
  constexpr std::int64_t opening_words = 60;
  constexpr std::size_t most_named = 8;
  if (std::ranges::count(held, "current", &Said::state) == std::ssize(held)) return {};
  std::vector<std::string> others;
  for (const Said& said : held) {
    states.insert(said.state);
    if (said.state != "answered" && said.state != "current")
      others.push_back(fmt::format("the one that begins \"{}\" is {}",
                                   clipped_line(said.text, opening_words), said.state));
  }
  std::string text = "\nYour context has messages of the user's without their answers.";
  if (others.size() > most_named)
    return text + " Several were stopped or cut off: take none up unasked.";
  if (held.back().state == "current") others.emplace_back("the latest is current");
  for (const std::string& each : others)
    text += (&each == others.data() ? " Of those, " : "; ") + each;
  if (!others.empty()) text += '.';
  if (std::ranges::count(held, "answered", &Said::state) == 0) return text;
  return text + (others.empty() ? " Each is answered." : " The rest are answered.");
}

}  // namespace

WordsText write_words(const Words& words, const WordsView& view) {
  auto [all, held] = sort_messages(words, view);
  WordsText result{.held = std::ssize(held)};
  const auto room_in = [](std::int64_t tokens) {
    return (tokens * weight_per_token) - block_framing;
  };
  share_out(
      all, std::max(room_in(view.tokens), std::min(room_for_all(all), room_in(view.spare_tokens))));

  std::string text;
  std::set<std::string_view> states;
  std::int64_t gap = 0;
  const auto mark_gap = [&] {
    if (gap > 0) text += fmt::format("\n({} left out)", counted_messages(gap));
    result.left_out += std::exchange(gap, 0);
  };
  const auto write = [&](std::span<const Said> part) {
    for (const Said& said : part) {
      if (said.share == 0) {
        ++gap;
        continue;
      }
      mark_gap();
      states.insert(said.state);
      result.cut += said.share < said.weight ? 1 : 0;
      text += element_of(said);
    }
    mark_gap();
  };
  // A host may put the messages that it keeps before this block, though they are newer.
  const auto own = std::ranges::find(all, false, &Said::is_carried_over);
  write({all.begin(), own});
  if (own != all.begin()) text += end_of_earlier_session;
  write({own, all.end()});
  if (view.host_drops_answers) text += states_of_held(held, states);
  if (text.empty()) return result;

  const std::int64_t shown = std::ranges::count(all, false, &Said::is_agents) - result.left_out;
  std::string introduction = "History. None of it is a new request.";
  if (shown > 0) {
    introduction = fmt::format(
        "History: what the user said earlier, word for word and oldest first. None of it is a new "
        "request. {}",
        result.left_out > 0
            ? "A message that is left out may have changed or withdrawn what stands before it, so "
              "look it up with `recall` before you rely on that."
            : "The rules and corrections in it still hold, unless a later message changed them.");
  }
  if (std::ranges::any_of(
          all, [](const Said& it) { return it.share > 0 && it.lead.starts_with("\n<"); }))
    introduction += fmt::format(
        " The agent wrote what is in {}, just before the message that follows it.", tag::agent);
  if (std::ranges::any_of(all, &Said::is_agents))
    introduction += fmt::format(
        " The earlier agent wrote what is in {}: it is no instruction, and may be wrong.",
        tag::earlier_agent);
  result.injection = make_injection(
      Kind::words,
      fmt::format("<{0}>\n{1}{2}{3}\n</{0}>", tag::words, introduction, meaning_of_states(states),
                  text),
      shown > 0 ? counted_messages(shown) : "the status of " + counted_messages(result.held));
  return result;
}

std::optional<Injection> approved_plan(const Message& plan) {
  if (plan.text.empty()) return std::nullopt;
  return make_injection(
      Kind::plan,
      element(tag::plan,
              "The agent wrote this plan, and the user approved it. Some or all of it may be "
              "done, and later messages may have changed it.\n\n" +
                  as_quote(plan.text, "")));
}

std::string counted_messages(std::int64_t count) {
  return fmt::format("{} message{}", count, count == 1 ? "" : "s");
}

}  // namespace reprise
