// `reprise audit`.
#include "client/audit/audit.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/core.h>

#include "base/text/names.hpp"
#include "client/audit/survey.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/format.hpp"
#include "client/cli/history_view.hpp"
#include "client/cli/progress.hpp"

namespace reprise::command {
namespace {

void show_counts(Page& page, const Survey& survey, const std::vector<std::string>& unreadable) {
  static constexpr std::array names{"Skills", "Your messages", "Your decisions", "Failing checks"};
  std::vector<Row> rows{headings({"", "DROPPED", "REPRISE RESTORES"})};
  if (!unreadable.empty())
    rows.front() = headings({"", "DROPPED", "REPRISE RESTORES", "UNKNOWN", "REPRISE RESTORES"});
  for (const LossCount& each : survey.losses) {
    Row& row = rows.emplace_back(Row{names.at(static_cast<std::size_t>(each.kind)),
                                     {grouped(each.dropped), Tone::warning},
                                     {grouped(each.restored), Tone::good}});
    if (unreadable.empty()) continue;
    row.emplace_back(grouped(each.unknown));
    row.emplace_back(grouped(each.unknown_restored), Tone::good);
  }
  page.table(rows, 2);
  page.line();
  page.line(
      {{"Dropped: neither in the text that the agent kept nor in its summary.", Tone::faint}});
  if (!unreadable.empty())
    page.line({{fmt::format("Unknown: not kept, and the summary cannot be read ({}).",
                            comma_separated(unreadable)),
                Tone::faint}});
}

void show_example(Page& page, const LossExample& example) {
  static constexpr std::array names{"the skill", "you said", "you decided", "failing"};
  constexpr std::size_t most_shown = 4;
  page.line();
  page.line(
      {fmt::format("In {}, {}: ", host_title(example.host), ago(example.time, current_time())),
       {clipped(example.request.value_or(example.id), 50), Tone::strong}});
  page.line({example.has_summary
                 ? "That compaction dropped these, and Reprise would have restored them:"
                 : "That compaction did not keep these, and Reprise would have restored them:"});
  // The latest of each kind first, so that one kind does not take all the room.
  std::vector<const Loss*> shown;
  for (const bool is_first_round : {true, false}) {
    for (const Loss& loss : std::views::reverse(example.losses)) {
      const bool has_kind = std::ranges::count(shown, loss.kind, &Loss::kind) > 0;
      if (loss.restored && shown.size() < most_shown && !(is_first_round && has_kind) &&
          std::ranges::count(shown, &loss) == 0)
        shown.push_back(&loss);
    }
  }
  std::ranges::sort(shown);
  std::vector<Row> rows;
  rows.reserve(shown.size() + 1);
  for (const Loss* loss : shown)
    rows.push_back({{names.at(static_cast<std::size_t>(loss->kind)), Tone::faint}, loss->text});
  if (const auto more =
          std::ranges::count(example.losses, true, &Loss::restored) - std::ssize(shown);
      more > 0)
    rows.push_back({"", {fmt::format("and {} more", more), Tone::faint}});
  page.table(rows, 2, true);
}

void show_survey(Page& page, const Survey& survey) {
  HostCount all;
  std::vector<std::string> by_host;
  std::vector<std::string> unreadable;
  for (const HostCount& each : survey.hosts) {
    all.sessions += each.sessions;
    all.compactions += each.compactions;
    if (each.compactions > 0)
      by_host.push_back(fmt::format("{} in {}", grouped(each.compactions), host_title(each.host)));
    if (each.unreadable_summaries > 0)
      unreadable.push_back(
          fmt::format("{} in {}", grouped(each.unreadable_summaries), host_title(each.host)));
  }
  if (all.compactions == 0) {
    page.line({all.sessions == 0 ? "Your agents have no such sessions on this machine."
                                 : fmt::format("No compaction was found in {}.",
                                               counted(all.sessions, "session"))});
  } else {
    page.line({{fmt::format("{} in {}", counted(all.compactions, "compaction"),
                            counted(all.sessions, "session")),
                Tone::strong},
               fmt::format(": {}.", comma_separated(by_host))});
    page.line();
    show_counts(page, survey, unreadable);
    if (survey.example) show_example(page, *survey.example);
  }
  if (!survey.problems.empty()) {
    const Problem& first = survey.problems.front();
    page.line({{fmt::format("{} could not be read, such as {}: {}",
                            counted(std::ssize(survey.problems), "session"), short_path(first.path),
                            first.reason),
                Tone::bad}});
  }
  page.line();
  page.line({"Nothing was stored. `reprise audit FILE` prints one transcript's whole replays."});
}

/// Not if the user has withdrawn a text of it, or has run a part of it with Reprise off.
bool may_be_quoted(Client& client, const PastSession& session) {
  if (!session.is_followed) return true;
  const std::vector<UserWords> words = client.call<GetWords>({ref_of(session)}).words;
  return client.call<ListGaps>({{ref_of(session)}}).gaps.empty() &&
         std::ranges::none_of(words, [](const UserWords& it) {
           return it.fidelity.value_or(Fidelity::as_recorded) != Fidelity::as_recorded;
         });
}

}  // namespace

void audit(Page& page, const Arguments& arguments) {
  const std::string named = arguments.file.value_or("");
  if (std::error_code error;
      fs::exists(named, error) || named.find_first_of("/.") != std::string::npos) {
    if (arguments.since) throw std::runtime_error("--since is for sessions, and not for a FILE");
    const Audit found = audit_record(named);
    return arguments.json ? write_json(page, encode(found)) : show_audit(page, found);
  }
  require_user("audit");
  Client client = patient_client();
  Progress progress("Reading your agents' sessions");
  const SurveyOptions options{
      .since = arguments.since ? parse_since(*arguments.since, current_time()) : 0,
      .may_quote = [&client](const PastSession& it) { return may_be_quoted(client, it); },
      .on_progress = [&progress](double share) { progress.show(share); }};
  std::vector<PastSession> sessions = all_past_sessions(client);
  if (arguments.file) sessions = {named_among(std::move(sessions), named)};
  // A subagent's prompts are not the user's.
  std::erase_if(sessions, [&](const PastSession& it) {
    return it.parent || it.updated < options.since || record_format_of(it) == nullptr;
  });
  const Survey survey = survey_of(sessions, options);
  arguments.json ? write_json(page, encode(survey)) : show_survey(page, survey);
}

}  // namespace reprise::command
