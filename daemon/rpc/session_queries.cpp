#include "daemon/rpc/session_queries.hpp"

#include <algorithm>
#include <utility>

#include "base/text/lines.hpp"
#include "daemon/replay/ledger.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/session/guidance.hpp"
#include "daemon/session/losses.hpp"
#include "daemon/session/task.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/gaps.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/state.hpp"
#include "daemon/store/threads.hpp"
#include "daemon/store/usage.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

constexpr std::int64_t default_page = 50;
constexpr std::int64_t largest_page = 1000;
constexpr std::int64_t short_history = 10;

std::int64_t parse_cursor(std::string_view cursor) {
  const std::optional<std::int64_t> position = parse_count(cursor);
  if (!position) throw bad_field("cursor", "expected a next_cursor");
  return *position;
}

/// Says why a compaction is not confirmed. One that lacks a text is not, whatever was found.
void qualify(Compaction& compaction, const HostProfile& profile) {
  if (compaction.confirmed == false) return;
  if (std::ranges::count(compaction.omitted, Reason::not_captured, &Omission::reason) > 0) {
    compaction.confirmed.reset();
    compaction.unchecked = "the text of a load was not captured";
  } else if (!compaction.confirmed) {
    compaction.unchecked = profile.confirms ? "the host's transcript has not shown the next request"
                                            : "the host does not record what a request held";
  }
}

std::optional<std::string> title_of(Database& db, const Session& session) {
  const std::optional<std::string> words = store::opening_words(db, session);
  return words ? std::optional(stored_title(*words)) : std::nullopt;
}

SessionInfo describe(Database& db, const Configuration& configuration, const Session& session) {
  const CompactionSettings& settings = configuration.for_host(session.host).compaction;
  const Timestamp now = current_time();
  store::SkillNames skills = store::skill_names(db, session);
  const std::int64_t limit = context_limit(session, settings);
  std::optional<std::int64_t> compacts_at = compaction_point(session, settings);
  if (!compacts_at && !session.context_window && session.usage.context_tokens <= limit)
    compacts_at = limit;
  return {
      .host = session.host,
      .id = session.id,
      .directory = session.directory,
      .parent = session.parent,
      .model = session.model,
      .agent = session.agent,
      .context_window = session.context_window,
      .setup_complete = session.setup_complete,
      .epoch = session.epoch,
      .compactions = store::count_compactions(db, session),
      .compacting = is_compacting(session, settings, now),
      .owed = store::count_owed(db, session),
      .loaded_skills = std::move(skills.loaded),
      .absent_skills = std::move(skills.absent),
      .usage = session.usage,
      .limit = limit,
      .created = session.created,
      .updated = session.updated,
      .resumed = session.resumed,
      .compaction_key = session.compaction_key,
      .failure = session.failure,
      .waiting = is_at_limit(session, settings)
                     ? reason_to_wait(session, settings, store::since_compaction(db, session), now)
                     : std::nullopt,
      .bookmark = session.bookmark,
      .title = title_of(db, session),
      .branch = session.branch,
      .compacts_at = compacts_at,
      .attended = session.attended};
}

}  // namespace

SessionInfo SessionQueries::get(const SessionParams& params) {
  const Transaction reading(db_, Transaction::Intent::read);
  Session session = require_session(db_, params.session);
  if (params.session.context_window > 0) session.context_window = params.session.context_window;
  return describe(db_, settings_.all(), session);
}

json::value SessionQueries::list(const ListSessions::Params& params) {
  store::SessionFilter filter{.host = params.host,
                              .id = params.id,
                              .id_prefix = params.id_prefix,
                              .children = params.children.value_or(true)};
  if (params.directory) {
    filter.project = places_.project_at(normal_directory("directory", *params.directory));
  }
  std::optional<std::int64_t> after;
  if (params.cursor) after = parse_cursor(*params.cursor);

  const std::int64_t limit = std::min(largest_page, params.limit.value_or(default_page));
  const auto query = [filter, after, limit, configuration = settings_.all()](Database& db) {
    const store::SessionPage page = store::list_sessions(db, filter, after, limit);
    ListSessions::Result result;
    for (const Session& session : page.sessions)
      result.sessions.push_back(describe(db, configuration, session));
    if (page.next) result.next_cursor = std::to_string(*page.next);
    return result;
  };
  json::value page;
  if (limit > default_page) {
    page = side_reads_.answer(query);
  } else {
    const Transaction reading(db_, Transaction::Intent::read);
    page = encode(query(db_));
  }
  if (after || !db_.has_memory()) return page;
  // Unsaved sessions are few, and all come with the first page.
  const Database::On memory(db_, Medium::memory);
  json::array& sessions = page.at("sessions").as_array();
  for (const SessionInfo& each : query(db_).sessions) {
    const auto is_older = [&](const json::value& it) {
      return it.at("updated").as_int64() <= each.updated;
    };
    sessions.insert(std::ranges::find_if(sessions, is_older), encode(each));
  }
  return page;
}

json::value SessionQueries::history(const GetHistory::Params& params) {
  const Session session = require_session(db_, params.session);
  const auto query = [session, limit = params.limit](Database& db) {
    GetHistory::Result history = store::history(db, session, limit);
    for (Compaction& each : history.compactions) qualify(each, profile_of(session.host));
    return history;
  };
  if (params.limit.value_or(session.epoch) > short_history) return side_reads_.answer(query);
  const Transaction reading(db_, Transaction::Intent::read);
  return encode(query(db_));
}

GetTimeline::Result SessionQueries::timeline(const SessionParams& params) {
  return {store::timeline(db_, require_session(db_, params.session))};
}

ListGaps::Result SessionQueries::gaps(const ListGaps::Params& params) {
  const Transaction reading(db_, Transaction::Intent::read);
  ListGaps::Result result;
  for (const SessionRef& ref : params.sessions) {
    const std::optional<store::Gap> gap = store::find_gap(db_, ref);
    if (!gap) continue;
    // Only a stored session tells which of its messages were withdrawn, and where its gap ends.
    if (!store::find_session(db_, ref) || gap->stage == store::GapStage::open) {
      result.gaps.push_back({ref.host, ref.id});
    } else if (gap->stage != store::GapStage::read) {
      result.gaps.push_back({ref.host, ref.id, gap->until});
    }
  }
  return result;
}

GetLosses::Result SessionQueries::losses(const SessionParams& params) {
  const Session session = require_session(db_, params.session);
  if (session.epoch == 0) return {};
  const std::string summary = store::has_latest_summary(db_, session)
                                  ? store::latest_summary(db_, session).value_or("")
                                  : "";
  return {losses_in(store::load_state(db_, session, store::Texts::with),
                    store::current_omissions(db_, session), summary),
          !summary.empty()};
}

Replay SessionQueries::preview(const SessionParams& params) {
  return epochs_.preview(places_.updated(require_session(db_, params.session), params.session));
}

GetGuidance::Result SessionQueries::guidance(const SessionParams& params) {
  return {
      guidance_for(preview(params), settings_.for_host(params.session.host).compaction.guidance)};
}

json::value SessionQueries::usage(const GetUsage::Params& params) {
  const auto query = [since = params.since.value_or(0)](Database& db) {
    return GetUsage::Result{store::usage_since(db, since)};
  };
  json::value usage = side_reads_.answer(query);
  if (!db_.has_memory()) return usage;
  const Database::On memory(db_, Medium::memory);
  for (const UsagePeriod& each : query(db_).periods)
    usage.at("periods").as_array().push_back(encode(each));
  return usage;
}

}  // namespace reprise
