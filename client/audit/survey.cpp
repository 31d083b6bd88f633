#include "client/audit/survey.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <future>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

#include "client/audit/scratch_calls.hpp"
#include "config/host_profile.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

/// Asks what each compaction has dropped, once the host has written all that goes with it.
class LossAsker final : public EventSink {
 public:
  explicit LossAsker(const PastSession& session)
      : profile_(profile_of(session.host)),
        calls_(session.host),
        pattern_{
            {}, session.host, session.id, record_of(session).path, session.title, session.updated} {
    calls_.directory = session.directory;
  }

  bool next_row(std::string_view /*bytes*/) override { return true; }

  void add(Event event) override {
    const auto* message = event.as<event::UserMessage>();
    if (message != nullptr && !pattern_.request) pattern_.request = request_title(message->text);
    const bool is_compaction = event.as<event::CompactionEnded>() != nullptr;
    if (is_compaction || message != nullptr || event.as<event::ModelMessage>() != nullptr ||
        event.as<event::ToolCall>() != nullptr || event.as<event::UserDecision>() != nullptr)
      ask_if_due();
    if (is_compaction) {
      compactions_.push_back(pattern_);
      compactions_.back().time = event.at.value_or(pattern_.time);
    }
    if (matters(event)) calls_.add(std::move(event));
    if (is_compaction) calls_.send(Take::owed);
    is_due_ = is_due_ || is_compaction;
  }

  std::vector<LossExample> compactions() && {
    ask_if_due();
    for (std::size_t place = 0; const json::value& answer : calls_.answers())
      static_cast<GetLosses::Result&>(compactions_.at(place++)) = decode<GetLosses::Result>(answer);
    return std::move(compactions_);
  }

 private:
  void ask_if_due() {
    if (!std::exchange(is_due_, false)) return;
    calls_.send(Take::nothing);
    calls_.ask(GetLosses::method);
  }

  /// Most of a record is files that were read or written, which no count depends on.
  bool matters(const Event& event) {
    if (const auto* call = event.as<event::ToolCall>()) {
      const Tool* tool = profile_.find_tool(call->tool);
      const bool is_wanted = (tool != nullptr && tool->role == ToolRole::shell) ||
                             (profile_.may_show_files(call->tool) && may_read_skill(*call));
      if (!is_wanted) skipped_.insert(event.id);
      return is_wanted;
    }
    if (event.as<event::ToolResult>() != nullptr) return skipped_.erase(event.id) == 0;
    return event.as<event::Usage>() == nullptr && event.as<event::Injected>() == nullptr &&
           event.as<event::ModelMessage>() == nullptr;
  }

  const HostProfile& profile_;
  ScratchCalls calls_;
  LossExample pattern_;
  std::vector<LossExample> compactions_;
  std::set<std::optional<std::string>> skipped_;
  bool is_due_ = false;
};

/// False if no line of its record has the word, which takes far less time to see than to read it.
bool may_have_compacted(const RecordFormat& format, const RecordFile& record) {
  const std::vector<fs::path> files = format.text_files(record);
  bool has_sign = files.empty() || format.compaction_sign.empty();
  const std::boyer_moore_horspool_searcher sign(format.compaction_sign.begin(),
                                                format.compaction_sign.end());
  for (const fs::path& file : files) {
    static_cast<void>(
        disk().read_lines(file, {.with_open_line = true}, [&](std::string_view line, std::int64_t) {
          has_sign = has_sign || std::search(line.begin(), line.end(), sign) != line.end();
        }));
  }
  return has_sign;
}

std::vector<LossExample> compactions_of(const PastSession& session) {
  const RecordFormat* format = record_format_of(session);
  const RecordFile record = record_of(session);
  if (format == nullptr || !may_have_compacted(*format, record)) return {};
  LossAsker asker(session);
  format->read(record, asker);
  return std::move(asker).compactions();
}

void count_losses(const LossExample& compaction, std::set<std::string>& counted, Survey& survey) {
  for (const Loss& loss : compaction.losses) {
    if (!counted.insert(loss.key).second) continue;
    LossCount& count = survey.losses.at(static_cast<std::size_t>(loss.kind));
    ++(compaction.has_summary ? count.dropped : count.unknown);
    if (loss.restored) ++(compaction.has_summary ? count.restored : count.unknown_restored);
  }
}

void add_session(const PastSession& session, std::vector<LossExample> compactions,
                 const SurveyOptions& options, Survey& survey) {
  auto host = std::ranges::find(survey.hosts, session.host, &HostCount::host);
  if (host == survey.hosts.end()) host = survey.hosts.insert(host, {session.host});
  ++host->sessions;
  const auto rank = [](const LossExample& it) { return std::tuple(it.has_summary, it.time); };
  std::set<std::string> counted;
  for (LossExample& each : compactions) {
    if (each.time < options.since) continue;
    ++host->compactions;
    host->unreadable_summaries += each.has_summary ? 0 : 1;
    count_losses(each, counted, survey);
    if (std::ranges::any_of(each.losses, &Loss::restored) &&
        (!survey.example || rank(each) >= rank(*survey.example)) && options.may_quote(session))
      survey.example = std::move(each);
  }
}

}  // namespace

Survey survey_of(std::span<const PastSession> sessions, const SurveyOptions& options) {
  // More than there are cores, since most sessions take no time and a few take long.
  const std::size_t at_once =
      std::size_t{4} * std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
  Survey survey;
  std::deque<std::future<std::vector<LossExample>>> under_way;
  for (std::size_t done = 0; done < sessions.size(); ++done) {
    while (under_way.size() < at_once && done + under_way.size() < sessions.size())
      under_way.push_back(
          std::async(std::launch::async, compactions_of, sessions[done + under_way.size()]));
    constexpr std::chrono::milliseconds between_reports{200};
    do {  // NOLINT(*-avoid-do-while)
      options.on_progress(static_cast<double>(done) / static_cast<double>(sessions.size()));
    } while (under_way.front().wait_for(between_reports) != std::future_status::ready);
    try {
      add_session(sessions[done], under_way.front().get(), options, survey);
    } catch (const std::runtime_error& error) {
      survey.problems.push_back({record_of(sessions[done]).path, error.what()});
    }
    under_way.pop_front();
  }
  return survey;
}

}  // namespace reprise
