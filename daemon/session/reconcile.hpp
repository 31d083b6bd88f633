// Makes a session's state agree with what an adapter saw in its host's context.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "daemon/session/planner.hpp"
#include "daemon/session/state.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// What was looked for in a context, and what was found. Of the rest, nothing is concluded.
struct Observation {
  std::map<std::int64_t, bool> injections;    ///< By id: whether it is there.
  std::map<std::string, std::size_t> skills;  ///< By path: the bytes of its body that are there.
  std::set<Kind> kinds;                       ///< Payloads that are there, whoever issued them.
  std::optional<Timestamp> time;              ///< Of the look, if that is not now.
  std::vector<std::string> pins;              ///< The same for single pins, by their names.
  std::vector<std::string> held;              ///< As `Context::held`.
};

/// For an adapter that knows the whole context by its items: the `kinds` of payload, and the skills
/// at `paths`.
Observation observe_items(const SessionState& state, std::set<Kind> kinds,
                          std::span<const std::string> paths);

/// What the first request of an epoch held.
struct FirstRequest {
  struct Skill {
    std::string path;
    std::int64_t bytes = 0;  ///< Of its body.
  };
  std::vector<std::int64_t> injections;  ///< Their ids.
  std::vector<Skill> from_host;

  [[nodiscard]] std::size_t bytes_from_host(const std::string& path) const;
};
BOOST_DESCRIBE_STRUCT(FirstRequest::Skill, (), (path, bytes))
BOOST_DESCRIBE_STRUCT(FirstRequest, (), (injections, from_host))

/// The ids of the issued injections that `text` holds. `state` must have its injections' texts.
std::vector<std::int64_t> injections_within(const SessionState& state, std::string_view text);

Observation observe_first_request(const SessionState& state, const FirstRequest& request);

/// The skills that the host's record shows before the last compaction, and of which the first
/// request after it has nothing, whatever was planned. Those left out for a reason are not named.
std::vector<std::string> lost_skills(const SessionState& state, const FirstRequest& request);

/// The context holds these `payloads`, though this session's state does not have them as issued:
/// it was lost, or is a fork's. Those that are owed count as issued, and none is planned again.
SessionState adopt_payloads(SessionState state, std::span<const ContextItem> payloads,
                            const PlanInputs& inputs);

/// What is there is not issued again, and what should be there and is not is owed or due again.
/// `omitted` has the skills that turned out to be there. Nothing new is planned.
Outcome reconcile(SessionState state, const Observation& seen, const PlanInputs& inputs);

}  // namespace reprise
