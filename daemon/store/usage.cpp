#include "daemon/store/usage.hpp"

#include <algorithm>

namespace reprise::store {

bool record_usage(Database& db, Session& session, const Request& request, Timestamp now) {
  Usage earlier;
  const bool is_known =
      db.query("SELECT input, output, cached FROM usage WHERE session = ? AND key = ?", session.row,
               request.key)
          .next(earlier.input_tokens, earlier.output_tokens, earlier.cached_tokens);
  const std::int64_t size =
      request.context_tokens.value_or(request.input_tokens + request.output_tokens);
  const std::int64_t cached = request.cached_tokens.value_or(0);
  const bool auxiliary = request.auxiliary.value_or(false);
  const bool late = request.before_compaction == true && session.epoch > 0;
  if (late) {
    db.run("UPDATE compactions SET tokens_before = ? WHERE session = ? AND epoch = ?", size,
           session.row, session.epoch);
  }

  Usage& usage = session.usage;
  if (is_known) {
    db.run(
        "UPDATE usage SET input = ?, output = ?, cached = ?, context = ?"
        " WHERE session = ? AND key = ?",
        request.input_tokens, request.output_tokens, cached, request.context_tokens, session.row,
        request.key);
    usage.context_tokens = db.find<std::int64_t>(
        "SELECT coalesce(context, input + output) FROM usage WHERE session = ? AND auxiliary = 0 "
        "AND epoch = ?"
        " ORDER BY number DESC LIMIT 1",
        session.row, session.epoch);
  } else {
    db.run(
        "INSERT INTO usage VALUES (?1, ?2, ?3, (SELECT coalesce(max(number), 0) + 1 FROM usage"
        " WHERE session = ?1 AND auxiliary = ?2 AND epoch = ?3), ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
        session.row, auxiliary, session.epoch - (late ? 1 : 0), request.key,
        std::min(now, request.at.value_or(now)), request.input_tokens, request.output_tokens,
        cached, request.model ? request.model : session.model_id(), request.context_tokens);
    if (!auxiliary && !late) usage.context_tokens = size;
  }
  usage.input_tokens += request.input_tokens - earlier.input_tokens;
  usage.output_tokens += request.output_tokens - earlier.output_tokens;
  usage.cached_tokens += cached - earlier.cached_tokens;
  if (!auxiliary) usage.estimated.reset();
  return !is_known;
}

std::optional<std::int64_t> first_context(Database& db, const Session& session,
                                          std::int64_t epoch) {
  return db.find<std::int64_t>(
      "SELECT coalesce(context, input + output) FROM usage WHERE session = ? AND epoch = ? AND "
      "auxiliary = 0"
      " ORDER BY number LIMIT 1",
      session.row, epoch);
}

std::optional<SinceCompaction> since_compaction(Database& db, const Session& session) {
  std::optional<std::int64_t> least;
  db.query(
        "SELECT min(coalesce(context, input + output)) FROM usage JOIN compactions USING (session, "
        "epoch)"
        " WHERE session = ? AND epoch = ? AND auxiliary = 0 AND NOT undone",
        session.row, session.epoch)
      .next(least);
  if (!least) return std::nullopt;
  return SinceCompaction{first_context(db, session, session.epoch).value_or(*least), *least};
}

std::vector<ContextSize> timeline(Database& db, const Session& session) {
  Rows rows = db.query(
      "SELECT time, epoch, coalesce(context, input + output) FROM usage"
      " WHERE session = ? AND auxiliary = 0 ORDER BY epoch DESC, number DESC LIMIT 1000",
      session.row);
  std::vector<ContextSize> sizes;
  for (ContextSize size; rows.next(size.time, size.epoch, size.tokens);) sizes.push_back(size);
  std::ranges::reverse(sizes);
  return sizes;
}

std::vector<UsagePeriod> usage_since(Database& db, Timestamp since) {
  // A fork's transcript repeats its source's requests, with their keys and times.
  constexpr const char* totals = R"sql(
    WITH entries (session, time, model, requests, input, cached, output, compactions, injected) AS (
      SELECT min(session), time, usage.model, 1, input, cached, output, 0, 0
        FROM usage JOIN sessions ON row = session WHERE time >= ?1
        GROUP BY time, host, input, output, coalesce(key, session || ' ' || number)
      UNION ALL
      SELECT session, time,
             (SELECT model FROM usage WHERE session = it.session AND auxiliary = 0
              AND epoch <= it.epoch ORDER BY epoch DESC, number DESC), 0, 0, 0, 0, count, tokens
        FROM (SELECT session, epoch, time, 1 AS count, 0 AS tokens FROM compactions WHERE NOT undone
              UNION ALL
              SELECT session, epoch, changed, 0, tokens FROM injections WHERE state = 'issued') it
        WHERE time >= ?1)
    SELECT time / 900000 * 900000, host, project, entries.model, sum(requests), sum(input),
           sum(cached), sum(output), sum(compactions), sum(injected)
      FROM entries JOIN sessions ON row = session WHERE host <> '' GROUP BY 1, 2, 3, 4)sql";
  Rows rows = db.query(totals, since);
  std::vector<UsagePeriod> periods;
  UsagePeriod each;
  for (UsageTotals& sum = each.totals;
       rows.next(each.start, each.host, each.project, each.model, sum.requests, sum.input_tokens,
                 sum.cached_tokens, sum.output_tokens, sum.compactions, sum.injected_tokens);)
    periods.push_back(each);
  return periods;
}

}  // namespace reprise::store
