// Every call passes here. A fact's texts are masked before its handler sees them, and its answer
// gets back the values that its own session has seen. Any other answer stays masked, unless the
// call has `as_typed`.
//
// The values are held in memory only. After a restart they come from the host's record: the client
// is told that its cursor is at the start, and what it then sends is searched, but not applied.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "daemon/replay/event_stream.hpp"
#include "proto/router.hpp"

namespace reprise {

class Masking {
 public:
  Masking(Database& db, const EventStream& stream) : db_(db), stream_(stream) {}

  json::value around_fact(std::string_view method, const json::value& params,
                          const Router::Handler& handler);
  json::value around_call(std::string_view method, const json::value& params,
                          const Router::Handler& handler);

  /// From now on no answer gets a value, since they are all for a screen.
  void withhold_values() { is_withholding_ = true; }

 private:
  using Clock = std::chrono::steady_clock;
  using SessionKey = std::pair<std::string, std::string>;  ///< Its host and id.
  using Values = std::map<std::string, std::string, std::less<>>;

  struct Seen {
    Values values;  ///< By mask. Empty where two values share one.
    std::size_t bytes = 0;
    Clock::time_point used;
    bool has_looked = false;       ///< For masks without a value, since the last compaction.
    std::set<std::string> sought;  ///< Each is sought in the record only once.
    std::set<std::string> wanted;  ///< Those that the second reading has yet to find.
    std::optional<Clock::time_point> rereads_until;

    void add(std::string_view value);
    [[nodiscard]] bool reads_on() const { return !wanted.empty() && Clock::now() < rereads_until; }
  };

  static SessionKey key_in(const json::value& params);
  Seen& seen_by(const SessionKey& session);
  [[nodiscard]] const Values& values_of(const SessionKey& session) const;
  [[nodiscard]] std::set<std::string> stored_masks(const SessionKey& session) const;
  /// Notes those of the `masked` values that came with the call.
  void learn(const json::value& params, const std::vector<std::string>& masked);
  /// The answer, if these events belong to a second reading or begin one.
  std::optional<json::value> reread(const json::value& params);
  bool begin_rereading(const json::value& params, Seen& seen);
  json::value withdraw(json::value params, const Router::Handler& handler);

  Database& db_;
  const EventStream& stream_;
  std::map<SessionKey, Seen> sessions_;
  const Values no_values_;
  bool is_withholding_ = false;
};

}  // namespace reprise
