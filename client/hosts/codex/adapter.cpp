// The adapter for Codex. It keeps no skill through a compaction, and has no tool that loads one.
#include "base/text/lists.hpp"
#include "client/hook/driver.hpp"
#include "client/hosts/codex/host.hpp"
#include "client/hosts/codex/thread.hpp"
#include "client/hosts/codex/transcript.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

struct Bookmark {
  /// The key of the latest compaction, once it has been reported.
  std::optional<std::string> compaction;
  /// The latest files that the session has left behind at a rewind. Another may lead back into one.
  std::optional<std::vector<std::string>> earlier_files;
  std::optional<ThreadBookmark> thread;
};
BOOST_DESCRIBE_STRUCT(Bookmark, (), (compaction, earlier_files, thread))

/// The files of a session, oldest first.
std::vector<std::string> files_of(const DriverBookmark& position, const Bookmark& mark) {
  std::vector<std::string> files = mark.earlier_files.value_or(std::vector<std::string>());
  if (position.transcript) add_once(files, *position.transcript);
  return files;
}

/// The `$name` words of a prompt.
std::vector<std::string> mentioned_skills(std::string_view prompt) {
  constexpr std::size_t most_mentions = 16;
  std::vector<std::string> names;
  for (std::size_t at = 0;
       (at = prompt.find('$', at)) != std::string_view::npos && names.size() < most_mentions;) {
    const std::string_view rest = prompt.substr(++at);
    const std::string name(
        rest.substr(0, rest.find_first_not_of(
                           "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_")));
    if (!name.empty()) add_once(names, name);
  }
  return names;
}

class Codex final : public DriverWith<Bookmark> {
 public:
  Codex(const Hook& given, const HookInput& parsed)
      : DriverWith(given, parsed, profile, parsed.field("agent_id")) {}

 private:
  Output handle_event() override {
    const std::string_view event = input.event;
    if (event == "SessionStart") return session_start();
    if (event == "UserPromptSubmit") return message();
    if (event == "PostToolUse") return tool_used();
    if (event == "PreToolUse") claim_mcp_call(Claim::take);
    if (event == "PreCompact") compacting();
    if (event == "PostCompact") compacted();
    if (event == "Stop" || event == "SubagentStop") turn_ended();
    return {};
  }

  Output session_start() {
    const std::string_view source = input.field("source");
    look_up(Patience::payload);
    catch_up();
    if (source == "resume") report<ReportResumed>();
    // This event comes with the next prompt, which may be after a resume, and may then come again.
    const bool unreported = source == "compact" && !mark.compaction;
    const std::optional<Replay> replay =
        unreported ? report<ReportCompacted>({.kept = kept()}) : report<TakePending>();
    return input.adding(source == "compact" ? or_apology(replay) : replay);
  }

  Output message() {
    look_up(Patience::payload);
    apply_policy();
    catch_up();
    // With --ephemeral, only the names of loads are known.
    if (input.field("transcript_path").empty()) {
      for (const std::string& name : mentioned_skills(input.field("prompt")))
        report<ReportSkillLoaded>({.name = name, .by_mention = true, .uncaptured = true});
    }
    return input.adding(report_prompt());
  }

  /// For a subagent, this is also the first chance to inject after a compaction.
  Output tool_used() {
    look_up(Patience::usual);
    catch_up();
    turn_goes_on();
    claim_mcp_call(Claim::release);
    // The event has no exit status; Codex writes that only to the transcript.
    tool_finished(tool_call(std::nullopt));
    if (lacks_transcript()) {
      report_result(input.field("tool_name"), member(input.value, "tool_input"),
                    std::string(input.field("tool_response")));
    }
    return input.adding(report<TakePending>());
  }

  void compacting() {
    look_up(Patience::payload);
    catch_up();
    mark.compaction.reset();
    report<ReportCompacting>();
  }

  void compacted() {
    look_up(Patience::payload);
    catch_up();
    mark.compaction = boundary_ ? boundary_->key : "unread";
    report<ReportCompacted>({.kept = kept()}, {.deliver = false});
    if (boundary_ && boundary_->summary) report<ReportSummary>({.text = *boundary_->summary});
  }

  /// Unless the transcript says which, all of the user's messages are taken to be kept.
  [[nodiscard]] std::vector<ContextItem> kept() const {
    return boundary_ ? boundary_->restored : std::vector<ContextItem>{{.kind = Kind::words}};
  }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(directory(), hook.event.variables, hook.files);
  }

  [[nodiscard]] fs::path transcript() const override {
    return input.field(input.event == "SubagentStop" ? "agent_transcript_path" : "transcript_path");
  }

  void read_row(const json::value& row, std::int64_t start, Findings& findings) override {
    if (const std::optional<Base> base = start == 0 ? base_in(row) : std::nullopt)
      go_on_from(*base, findings);
    reader_.read(row, start, ref.directory.value_or("/"), findings);
    read_thread(row, mark.thread ? *mark.thread : mark.thread.emplace(), findings);
  }

  void go_on_from(const Base& base, Findings& findings) {
    constexpr std::size_t most_earlier_files = 8;
    if (!position.transcript) {
      // A subagent may be a fork too, but has work of its own.
      const auto source =
          base.forked_from && !ref.parent ? look_up_other(*base.forked_from) : std::nullopt;
      if (!source) return;
      const json::value bookmark = source->bookmark.value_or(json::object());
      const auto files = files_of(decode<DriverBookmark>(bookmark), decode<Bookmark>(bookmark));
      is_fork_ = inherit_from(source->id, last_moment_of(base, files));
      return;
    }
    if (transcript().filename() == fs::path(*position.transcript).filename()) return;
    std::vector<std::string> files = files_of(position, mark);
    if (const std::optional<Timestamp> after =
            base.thread.empty() ? 0 : last_moment_of(base, files))
      findings.add_rewind(*after, base.time);
    if (files.size() > most_earlier_files) files.erase(files.begin() + 1);
    mark.earlier_files = std::move(files);
  }

  /// Just before the first row that was left behind in the one of `files` that `base` is in.
  [[nodiscard]] std::optional<Timestamp> last_moment_of(
      const Base& base, const std::vector<std::string>& files) const {
    std::optional<Timestamp> first_left;
    for (const std::string& file : files) {
      if (base.thread.empty() || !file.ends_with(base.thread + ".jsonl")) continue;
      static_cast<void>(hook.files.read_lines(file, {base.offset, base.offset + 1},
                                              [&](std::string_view line, std::int64_t) {
                                                if (!first_left)
                                                  first_left = time_of(parse_row(line));
                                              }));
    }
    return first_left ? std::optional(*first_left - 1) : std::nullopt;
  }

  void report_context(Findings& findings) override {
    if (reader_.context_window) ref.context_window = reader_.context_window;
    boundary_ = findings.boundary;
    if (boundary_) boundary_->restored = findings.with_held(std::move(boundary_->restored));
    report_given(findings);
    if (has_earlier_history() && !is_fork_ && !findings.given.empty()) {
      adopt(findings);
    } else if (!first_reading) {
      confirm(findings);
    }
  }

  TranscriptReader reader_{reads};
  bool is_fork_ = false;
  std::optional<Findings::Boundary> boundary_;  ///< The latest compaction among the new rows.
};

Output run(const Hook& hook) {
  const HookInput input(hook.event);
  return Codex(hook, input).run();
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::codex
