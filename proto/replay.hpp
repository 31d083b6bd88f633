// The answer to a fact: what to put into the model's context, and what was left out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/json/value.hpp>

namespace reprise {

/// In the order that injections come. `other` stands for a kind from a later version.
enum class Kind : std::uint8_t {
  handoff,
  pins,
  bootstrap,
  catalog,
  continuation,
  skill,
  plan,
  words,
  task,
  suggestion,
  notice,
  other
};
BOOST_DESCRIBE_ENUM(Kind, handoff, pins, bootstrap, catalog, continuation, skill, plan, words, task,
                    suggestion, notice, other)

enum class Reason : std::uint8_t {
  budget,
  one_shot,
  excluded,
  host_keeps,
  not_found,
  unusable,
  not_captured,
  unused,
  other
};
BOOST_DESCRIBE_ENUM(Reason, budget, one_shot, excluded, host_keeps, not_found, unusable,
                    not_captured, unused, other)

/// A reason, as people are told it.
constexpr std::string_view in_words(Reason reason) {
  switch (reason) {
    case Reason::budget: return "over budget";
    case Reason::one_shot: return "meant to run once";
    case Reason::excluded: return "excluded";
    case Reason::host_keeps: return "still there";
    case Reason::not_found: return "not found";
    case Reason::unusable: return "unusable";
    case Reason::not_captured: return "not captured";
    case Reason::unused: return "long unused";
    case Reason::other: break;
  }
  return "for another reason";
}

struct Injection {
  std::int64_t id = 0;
  std::optional<std::string> anchor;  ///< The key of the fact that issued it.
  Kind kind = Kind::notice;
  std::optional<std::string> name;
  std::string text;
  std::int64_t tokens = 0;
  bool synthetic = true;
  bool no_reply = true;
  std::optional<std::int64_t> part;  ///< For a host that caps one injection.
  std::optional<std::string> path;   ///< Of a skill: what tells it from its namesakes.
};
BOOST_DESCRIBE_STRUCT(Injection, (),
                      (id, anchor, kind, name, text, tokens, synthetic, no_reply, part, path))

struct Omission {
  Kind kind = Kind::skill;
  std::optional<std::string> name;
  Reason reason = Reason::budget;
  std::optional<std::string> detail;  ///< For people: the figure or the setting behind the reason.
};
BOOST_DESCRIBE_STRUCT(Omission, (), (kind, name, reason, detail))

struct Replay {
  std::int64_t epoch = 0;
  bool repeat = false;
  std::optional<boost::json::value> model;
  std::optional<std::string> agent;
  std::vector<Injection> injections;
  std::vector<Omission> omitted;
  /// A line for the user, and not for the model. Only one answer after a compaction has it.
  std::optional<std::string> announcement;
};
BOOST_DESCRIBE_STRUCT(Replay, (), (epoch, repeat, model, agent, injections, omitted, announcement))

}  // namespace reprise
