#include "daemon/store/usage.hpp"

#include <algorithm>

namespace reprise::store {

bool record_usage(Database& db, Session& session, const ReportUsage::Params& request,
                  Timestamp time) {
  Usage earlier;
  const bool is_known =
      db.query("SELECT input, output, cached FROM usage WHERE session = ? AND key = ?", session.row,
               request.key)
          .next(earlier.input_tokens, earlier.output_tokens, earlier.cached_tokens);
  const std::int64_t size = request.input_tokens + request.output_tokens;
  const std::int64_t cached = request.cached_tokens.value_or(0);
  const bool auxiliary = request.auxiliary.value_or(false);
  const bool late = request.before_compaction == true && session.epoch > 0;
  if (late) {
    db.run("UPDATE compactions SET tokens_before = ? WHERE session = ? AND epoch = ?", size,
           session.row, session.epoch);
  }

  Usage& usage = session.usage;
  if (is_known) {
    db.run("UPDATE usage SET input = ?, output = ?, cached = ? WHERE session = ? AND key = ?",
           request.input_tokens, request.output_tokens, cached, session.row, request.key);
    usage.context_tokens = db.find<std::int64_t>(
        "SELECT input + output FROM usage WHERE session = ? AND auxiliary = 0 AND epoch = ?"
        " ORDER BY number DESC LIMIT 1",
        session.row, session.epoch);
  } else {
    db.run(
        "INSERT INTO usage VALUES (?1, ?2, ?3, (SELECT coalesce(max(number), 0) + 1 FROM usage"
        " WHERE session = ?1 AND auxiliary = ?2 AND epoch = ?3), ?4, ?5, ?6, ?7, ?8)",
        session.row, auxiliary, session.epoch - (late ? 1 : 0), request.key, time,
        request.input_tokens, request.output_tokens, cached);
    if (!auxiliary && !late) usage.context_tokens = size;
  }
  usage.input_tokens += request.input_tokens - earlier.input_tokens;
  usage.output_tokens += request.output_tokens - earlier.output_tokens;
  usage.cached_tokens += cached - earlier.cached_tokens;
  if (!auxiliary) usage.estimated = request.estimated == true ? request.estimated : std::nullopt;
  return !is_known;
}

std::optional<std::int64_t> first_context(Database& db, const Session& session,
                                          std::int64_t epoch) {
  return db.find<std::int64_t>(
      "SELECT input + output FROM usage WHERE session = ? AND epoch = ? AND auxiliary = 0"
      " ORDER BY number LIMIT 1",
      session.row, epoch);
}

std::optional<SinceCompaction> since_compaction(Database& db, const Session& session) {
  std::optional<std::int64_t> least;
  db.query(
        "SELECT min(input + output) FROM usage JOIN compactions USING (session, epoch)"
        " WHERE session = ? AND epoch = ? AND auxiliary = 0 AND NOT undone",
        session.row, session.epoch)
      .next(least);
  if (!least) return std::nullopt;
  return SinceCompaction{first_context(db, session, session.epoch).value_or(*least), *least};
}

std::vector<ContextSize> timeline(Database& db, const Session& session) {
  Rows rows = db.query(
      "SELECT time, epoch, input + output FROM usage"
      " WHERE session = ? AND auxiliary = 0 ORDER BY epoch DESC, number DESC LIMIT 1000",
      session.row);
  std::vector<ContextSize> sizes;
  for (ContextSize size; rows.next(size.time, size.epoch, size.tokens);) sizes.push_back(size);
  std::ranges::reverse(sizes);
  return sizes;
}

}  // namespace reprise::store
