#include "daemon/session/words_text.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>
#include <vector>

#include <fmt/core.h>

#include "base/text/excerpts.hpp"
#include "base/text/quote.hpp"
#include "base/text/tokens.hpp"
#include "daemon/session/markup.hpp"
#include "daemon/session/payload.hpp"
#include "proto/redaction.hpp"
#include "proto/tags.hpp"

namespace reprise {
namespace {

// All of these are weights.
constexpr std::int64_t block_framing = 640;  ///< The outer tags and the introduction.
constexpr std::int64_t message_framing = 48;
constexpr std::int64_t gap_framing = 28;  ///< The line for those that are left out.
constexpr std::int64_t least_of_message = 240;
constexpr std::int64_t short_message = 1200;
constexpr std::int64_t glimpse_of_paste = 600;

struct Said {
  std::string text;  ///< Escaped.
  std::string_view state;
  std::int64_t weight = 0;
  std::int64_t share = 0;  ///< How much of that comes back.
  bool always_comes = false;
  bool is_repeated = false;  ///< A later message is the same.
};

/// Those that have a text and that the host has not kept, oldest first.
std::vector<Said> lost_messages(const Words& words, std::span<const std::string> held_list,
                                std::int64_t& held_count) {
  std::multiset<std::string_view> held(held_list.begin(), held_list.end());
  const auto has_text = [](const Message& each) { return !each.text.empty(); };
  const auto opening = std::ranges::find_if(words.messages, has_text);
  std::size_t running = words.running_turn().size();
  std::set<std::string_view> later;
  std::vector<Said> lost;
  for (const Message& message : std::views::reverse(words.messages)) {
    const bool is_running = running > 0;
    if (is_running) --running;
    if (!has_text(message)) continue;
    const bool always_comes =
        later.empty() || is_running || message.unfinished || &message == &*opening;
    const bool is_repeated = !later.insert(message.text).second;
    if (!message.carried_over &&
        (held.contains(every_message) || !held.extract(message.fingerprint).empty())) {
      ++held_count;
      continue;
    }
    Said said{.text = within_hosts_tag(as_text(message.text)),
              .state = message.unfinished ? "unfinished" : "answered",
              .always_comes = always_comes,
              .is_repeated = is_repeated};
    if (is_running) said.state = "current";
    said.weight = weight_of(said.text);
    lost.push_back(std::move(said));
  }
  std::ranges::reverse(lost);
  return lost;
}

void share_out(std::vector<Said>& all, std::int64_t room) {
  std::vector<Said*> order;
  for (Said& said : std::views::reverse(all)) order.push_back(&said);
  std::ranges::stable_sort(order, {}, [](const Said* said) {
    return std::tuple(!said->always_comes, said->is_repeated, said->weight);
  });
  const auto grant = [&](Said& said, std::int64_t most) {
    const std::int64_t framing = said.share == 0 ? message_framing + gap_framing : 0;
    const std::int64_t share = std::min(said.weight, most);
    const std::int64_t cost = share - said.share + framing;
    const bool must_come = said.always_comes && said.share == 0;
    if (share <= said.share || (cost > room && !must_come)) return;
    room -= cost;
    said.share = share;
  };

  const std::int64_t sure = std::ranges::count(all, true, &Said::always_comes);
  const std::int64_t for_each =
      std::max(least_of_message, room / (2 * std::max<std::int64_t>(1, sure)));
  for (Said* said : order) {
    if (said->always_comes) {
      grant(*said, for_each);
    } else {
      grant(*said, said->weight <= short_message ? short_message : glimpse_of_paste);
    }
  }
  for (Said* said : order) {
    if (said->share > 0) grant(*said, said->share + room);
  }
}

std::string introduction_to(const std::vector<Said>& all) {
  const auto has = [&](std::string_view state) {
    return std::ranges::count(all, state, &Said::state) > 0;
  };
  std::string text =
      "History: what the user typed earlier, word for word and oldest first. None of it is a new "
      "request. The rules and corrections in it still hold, unless a later message changed them.";
  if (has("answered")) text += " An answered message has had its turn: do not carry it out again.";
  if (has("unfinished"))
    text += " An unfinished one was still being worked on when the work moved.";
  if (has("current")) text += " A current one belongs to the turn that you are in: go on with it.";
  return text;
}

}  // namespace

WordsText write_words(const Words& words, std::span<const std::string> held,
                      std::int64_t most_tokens) {
  WordsText result;
  std::vector<Said> all = lost_messages(words, held, result.held);
  share_out(all, (most_tokens * weight_per_token) - block_framing);

  std::string text;
  std::int64_t gap = 0;
  const auto mark_gap = [&] {
    if (gap > 0) text += fmt::format("\n({} left out)", counted_messages(gap));
    result.left_out += std::exchange(gap, 0);
  };
  for (const Said& said : all) {
    if (said.share == 0) {
      ++gap;
      continue;
    }
    mark_gap();
    result.cut += said.share < said.weight ? 1 : 0;
    text += fmt::format("\n<{0} state=\"{1}\">\n{2}\n</{0}>", tag::message, said.state,
                        without_middle(said.text, said.share, cut_mark));
  }
  mark_gap();
  if (const std::int64_t shown = std::ssize(all) - result.left_out; shown > 0) {
    result.injection = make_injection(
        Kind::words, fmt::format("<{0}>\n{1}{2}\n</{0}>", tag::words, introduction_to(all), text),
        counted_messages(shown));
  }
  return result;
}

std::string counted_messages(std::int64_t count) {
  return fmt::format("{} message{}", count, count == 1 ? "" : "s");
}

}  // namespace reprise
