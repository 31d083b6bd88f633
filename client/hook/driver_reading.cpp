// The driver's reading of a transcript. The end comes first, since a payload depends on it.
#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "client/hook/driver.hpp"
#include "client/transcript/rows.hpp"

namespace reprise {
namespace {

constexpr std::int64_t longest_reading = std::int64_t{8} << 20U;
constexpr std::int64_t batch_of_backlog = std::int64_t{1} << 19U;
/// No shorter stretch has more requests than one call takes.
constexpr std::int64_t shortest_backlog = std::int64_t{16} << 10U;

/// Of a text that was given again and again, only the first time and the last.
std::vector<const ContextItem*> without_repeats(const std::vector<ContextItem>& items) {
  const auto identity = [](const ContextItem& item) {
    return std::tie(item.name, item.path, item.text, item.host_restores);
  };
  std::map<decltype(identity(items.front())), std::pair<std::size_t, std::size_t>> places;
  for (std::size_t i = 0; i < items.size(); ++i)
    places.try_emplace(identity(items[i]), i, i).first->second.second = i;
  std::vector<const ContextItem*> kept;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto [first, last] = places.at(identity(items[i]));
    if (i == first || i == last) kept.push_back(&items[i]);
  }
  return kept;
}

/// They count in the totals. The daemon may be in a later epoch, whose size they say nothing of.
std::vector<Request> as_earlier(std::vector<Request> requests) {
  for (Request& request : requests) request.auxiliary = request.before_compaction != true;
  return requests;
}

}  // namespace

void Driver::catch_up() {
  if (!has_bookmark_) return;
  const fs::path file = transcript();
  const std::optional<std::int64_t> size = hook.files.size(file);
  if (!size && !file.empty()) position.promised = file;
  if (!size) return;
  // A host may move its transcript to another folder, or go on in a new file.
  const fs::path last_file = position.transcript.value_or("");
  const bool is_same = last_file.filename() == file.filename();
  if (is_same && position.backlog && position.backlog->file == last_file)
    position.backlog->file = file;
  const std::int64_t offset = position.offset.value_or(0);
  Findings findings{.from = is_same && offset <= size ? offset : 0};
  const auto read = [&](const json::value& row, std::int64_t start) {
    read_row(row, start, findings);
  };
  if (!is_same && position.transcript)
    static_cast<void>(read_rows(hook.files, last_file, {offset}, read));

  std::optional<Backlog> unread;
  if (*size - findings.from > shortest_backlog)
    unread = {file, findings.from, *size - longest_reading, own_bookmark(), position.calls};
  if (unread && unread->to > unread->from && add_to_backlog(*unread)) findings.from = unread->to;
  const std::optional<std::int64_t> end = read_rows(hook.files, file, {findings.from}, read);
  if (!end) return;
  if (unread &&
      std::max(findings.usage.size(), findings.earlier_usage.size()) > ReportRequests::most) {
    unread->to = *end;
    add_to_backlog(*unread);
  }
  first_reading = !position.transcript;
  has_caught_up_ = true;
  position.transcript = file;
  position.promised.reset();
  position.offset = end;
  report_context(findings);
  report_requests(findings);
}

bool Driver::add_to_backlog(const Backlog& stretch) {
  std::optional<Backlog>& backlog = position.backlog;
  if (!backlog) backlog = stretch;
  if (backlog->file != stretch.file) return false;
  backlog->to = std::max(backlog->to, stretch.to);  // To read a row twice does no harm.
  return true;
}

void Driver::read_batch_of_backlog() {
  Backlog backlog = std::exchange(position.backlog, std::nullopt).value_or(Backlog());
  const auto change_places = [&] {
    restore_own_bookmark(std::exchange(backlog.own_bookmark, own_bookmark()));
    std::swap(position.calls, backlog.calls);
  };
  Findings findings{.from = backlog.from};
  change_places();
  const std::optional<std::int64_t> end = read_rows(
      hook.files, backlog.file,
      {backlog.from, std::min(backlog.to, backlog.from + batch_of_backlog)},
      [&](const json::value& row, std::int64_t start) { read_row(row, start, findings); });
  change_places();

  // They would be taken for the latest.
  findings.commands.clear();
  findings.subagents.clear();
  report_given(findings);
  std::vector<Request> requests = std::move(findings.earlier_usage);
  requests.insert(requests.end(), findings.usage.begin(), findings.usage.end());
  requests = as_earlier(std::move(requests));
  for (std::span rest(requests); !rest.empty();) {
    const auto some = rest.first(std::min(rest.size(), ReportRequests::most));
    report_usage(some);
    rest = rest.subspan(some.size());
  }
  if (!end || *end <= backlog.from || *end >= backlog.to) return;
  backlog.from = *end;
  position.backlog = std::move(backlog);
}

/// Without the bookmark, which must not pass rows that a killed hook never reported.
void Driver::report_given(const Findings& findings) {
  constexpr std::size_t bytes_in_batch = std::size_t{1} << 20U;
  for (ReportRewound::Params rewind : findings.rewinds) {
    rewind.session = ref;
    hook.daemon.report<ReportRewound>(rewind);
  }
  const std::vector<const ContextItem*> given = without_repeats(findings.given);
  for (auto next = given.begin(); next != given.end();) {
    ReportObserved::Params batch{.session = ref};
    for (std::size_t bytes = 0; next != given.end() && bytes < bytes_in_batch; ++next) {
      const ContextItem* item = *next;
      bytes += item->text ? item->text->size() + 1000 : 1000;
      batch.given.push_back(*item);
    }
    hook.daemon.report<ReportObserved>(batch);
  }
  report_thread(findings);
}

void Driver::report_thread(const Findings& findings) {
  constexpr std::size_t most_in_call = 100;
  const auto latest = [&](const auto& all) {
    const auto last = std::span(all).last(std::min(all.size(), most_in_call));
    return all.empty() ? std::nullopt : std::optional(std::vector(last.begin(), last.end()));
  };
  std::span<const UserWords> words = findings.words;
  if (ref.parent) words = {};
  for (; words.size() > most_in_call; words = words.subspan(most_in_call))
    hook.daemon.report<ReportActivity>(
        {.session = ref, .words = latest(words.first(most_in_call))});
  const ReportActivity::Params rest{.session = ref,
                                    .commands = latest(findings.commands),
                                    .subagents = latest(findings.subagents),
                                    .words = latest(words),
                                    .turn_ended = findings.turn_ended};
  if (rest.commands || rest.subagents || rest.words || rest.turn_ended)
    hook.daemon.report<ReportActivity>(rest);
}

/// Without the bookmark too.
void Driver::report_usage(std::span<const Request> requests) {
  if (requests.empty()) return;
  requests = requests.last(std::min(requests.size(), ReportRequests::most));
  hook.daemon.report<ReportRequests>({ref, {requests.begin(), requests.end()}});
}

void Driver::report_requests(const Findings& findings) {
  // After most turns that is all that is left to report, so it can move the bookmark.
  if (!first_reading && findings.has_only_usage() &&
      findings.usage.size() <= ReportRequests::most) {
    report<ReportRequests>({.requests = findings.usage});
    return;
  }
  report_usage(as_earlier(findings.earlier_usage));
  report_usage(findings.usage);
}

}  // namespace reprise
