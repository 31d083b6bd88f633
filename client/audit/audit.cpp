#include "client/audit/audit.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/text/names.hpp"
#include "client/audit/scratch_calls.hpp"
#include "client/transcript/reader.hpp"
#include "config/host_profile.hpp"
#include "proto/session_queries.hpp"

namespace reprise {
namespace {

/// Turns a record into the calls that hooks would have made.
class CallWriter final : public EventSink {
 public:
  explicit CallWriter(Audit& audit) : audit_(audit), calls_(audit.host) {}

  bool next_row(std::string_view /*bytes*/) override {
    ++audit_.rows;
    return true;
  }

  void add(Event event) override {
    if (const auto* skipped = event.as<event::RowSkipped>()) count(*skipped);
    const bool is_compaction = event.as<event::CompactionEnded>() != nullptr;
    if (is_compaction)
      audit_.replays.push_back({std::ssize(audit_.replays) + 1, event.at, audit_.rows});
    last_time_ = std::max(last_time_, event.at);
    calls_.add(std::move(event));
    if (is_compaction) calls_.send(Take::owed, ScratchCalls::Answer::kept);
  }

  /// One for each of the audit's replays.
  std::vector<json::value> answers() && {
    audit_.directory = calls_.directory;
    if (audit_.replays.empty()) {
      calls_.send(Take::nothing);
      audit_.replays.push_back({.time = last_time_, .row = audit_.rows});
      calls_.ask(PreviewReplay::method);
    }
    return calls_.answers();
  }

 private:
  void count(const event::RowSkipped& row) {
    const auto is_like = [&](const SkippedRows& each) {
      return each.cause == row.cause && each.kind == row.kind;
    };
    const auto known = std::ranges::find_if(audit_.skipped, is_like);
    ++(known != audit_.skipped.end() ? *known : audit_.skipped.emplace_back(row.cause, row.kind))
          .count;
  }

  Audit& audit_;
  ScratchCalls calls_;
  std::optional<Timestamp> last_time_;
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

}  // namespace

Audit audit_record(const fs::path& file) {
  const RecordFormat& format = format_of(file);
  Audit audit{.host = std::string(format.host)};
  CallWriter writer(audit);
  if (!format.read({disk(), fs::absolute(file), locate(profile_of(format.host).folder)}, writer))
    throw std::runtime_error(fmt::format("{}: it holds no session", file.string()));

  for (std::size_t place = 0; const json::value& answer : std::move(writer).answers()) {
    auto replay = decode<Replay>(answer);
    AuditedReplay& audited = audit.replays.at(place++);
    audited.injections = std::move(replay.injections);
    audited.omitted = std::move(replay.omitted);
  }
  return audit;
}

}  // namespace reprise
