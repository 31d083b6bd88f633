#include "client/audit/audit.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/filter.hpp"
#include "base/os/process.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "client/transcript/cursor.hpp"
#include "client/transcript/reader.hpp"
#include "config/host_profile.hpp"
#include "proto/event_methods.hpp"
#include "proto/session_queries.hpp"

namespace reprise {
namespace {

/// Turns a record into the calls that hooks would have made. One that takes a replay has its
/// place in `Audit::replays` as its id.
class CallWriter final : public EventSink {
 public:
  explicit CallWriter(Audit& audit) : audit_(audit) {}

  bool next_row(std::string_view /*bytes*/) override {
    ++audit_.rows;
    return true;
  }

  void add(Event event) override {
    const auto* described = event.as<event::SessionDescribed>();
    if (described != nullptr && audit_.directory.empty() &&
        fs::path(described->directory.value_or("")).is_absolute())
      audit_.directory = described->directory.value_or("");
    if (const auto* skipped = event.as<event::RowSkipped>()) count(*skipped);
    const bool is_compaction = event.as<event::CompactionEnded>() != nullptr;
    if (is_compaction)
      audit_.replays.push_back({std::ssize(audit_.replays) + 1, event.at, audit_.rows});
    last_time_ = std::max(last_time_, event.at);
    batch_.add(std::move(event));
    if (is_compaction || batch_.is_full()) write_batch(is_compaction ? Take::owed : Take::nothing);
  }

  std::string finish() && {
    if (!audit_.replays.empty()) return std::move(calls_);
    write_batch(Take::nothing);
    audit_.replays.push_back({.time = last_time_, .row = audit_.rows});
    write(PreviewReplay::method, encode(SessionParams{session()}), 0);
    return std::move(calls_);
  }

 private:
  [[nodiscard]] SessionRef session() const {
    return {.host = audit_.host,
            .id = "audit",
            .directory = audit_.directory.empty() ? fs::current_path().string() : audit_.directory,
            .setup = setup_from(environment)};
  }

  void count(const event::RowSkipped& row) {
    const auto is_like = [&](const SkippedRows& each) {
      return each.cause == row.cause && each.kind == row.kind;
    };
    const auto known = std::ranges::find_if(audit_.skipped, is_like);
    ++(known != audit_.skipped.end() ? *known : audit_.skipped.emplace_back(row.cause, row.kind))
          .count;
  }

  void write_batch(Take take) {
    write(ReportEvents::method,
          encode(ReportEvents::Params{.session = session(), .events = batch_.take(), .take = take}),
          take == Take::owed ? json::value(audit_.replays.size() - 1) : json::value("rows"));
  }

  void write(std::string_view method, json::value params, const json::value& id) {
    json::object call{{"jsonrpc", "2.0"}, {"id", id}, {"method", method}};
    call["params"] = std::move(params);
    calls_.append(serialize_json(std::move(call))).append("\n");
  }

  Audit& audit_;
  Cursor cursor_;
  Batch batch_{cursor_};
  std::optional<Timestamp> last_time_;
  std::string calls_;
};

const RecordFormat& format_of(const fs::path& file) {
  constexpr std::int64_t enough = std::int64_t{1} << 20U;
  std::string start;
  const auto add = [&start](std::string_view line, std::int64_t) {
    start.append(line.substr(0, enough)).append("\n");
  };
  if (!disk().read_lines(file, {0, enough, true}, add))
    read_file(file, 0);  // That throws, with the cause.
  std::vector<std::string> hosts;
  const RecordFormat* found = nullptr;
  for (const RecordFormat* format : all_formats()) {
    // A fork has the format of the host it comes from, so only the file's name tells which.
    const bool is_named = file.filename().string().starts_with(format->host);
    if ((found == nullptr || is_named) && format->recognizes(start)) found = format;
    hosts.push_back(host_title(std::string(format->host)));
  }
  if (found != nullptr) return *found;
  throw std::runtime_error(
      fmt::format("{}: this is no transcript of {}", file.string(), comma_separated(hosts)));
}

std::string answers_to(std::string_view calls) {
  try {
    return run_filter({.command = {sibling_program("reprised"), "--scratch"},
                       .time_limit = std::chrono::hours(1),
                       .most_output = std::numeric_limits<std::int32_t>::max()},
                      calls);
  } catch (const FilterFailed& failure) {
    throw std::runtime_error(fmt::format("reprised {}", failure.what()));
  }
}

}  // namespace

Audit audit_record(const fs::path& file) {
  const RecordFormat& format = format_of(file);
  Audit audit{.host = std::string(format.host)};
  CallWriter writer(audit);
  if (!format.read({disk(), fs::absolute(file), locate(profile_of(format.host).folder)}, writer))
    throw std::runtime_error(fmt::format("{}: it holds no session", file.string()));

  const std::string answers = answers_to(std::move(writer).finish());
  for (std::string_view rest = answers; !rest.empty();) {
    const json::value answer = parse_json(take_line(rest));
    if (const auto error = optional_text(member(answer, "error", "message")))
      throw std::runtime_error(fmt::format("{}: {}", file.string(), *error));
    const std::int64_t* place = member(answer, "id").if_int64();
    if (place == nullptr) continue;
    auto replay = decode<Replay>(member(answer, "result"));
    AuditedReplay& audited = audit.replays.at(static_cast<std::size_t>(*place));
    audited.injections = std::move(replay.injections);
    audited.omitted = std::move(replay.omitted);
  }
  return audit;
}

}  // namespace reprise
