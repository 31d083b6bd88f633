// `reprise statusline`. It runs at every redraw, so it starts no daemon and gives up quickly.
#include <algorithm>
#include <chrono>

#include <fmt/core.h>

#include "base/os/stdio.hpp"
#include "base/text/names.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/format.hpp"
#include "client/transcript/rows.hpp"
#include "config/host_profile.hpp"

namespace reprise::command {
namespace {

using namespace std::chrono_literals;

/// What a host says of the context. It is newer than what its hooks have reported.
struct Fill {
  std::optional<std::int64_t> tokens;
  std::optional<std::int64_t> window;
  std::optional<std::int64_t> percent;
  bool is_near_compaction = false;
};

json::value hosts_input() {
  try {
    return parse_row(read_input(50ms));
  } catch (const std::runtime_error&) {
    return {};  // A prompt's or tmux's may be open, with nothing to come.
  }
}

Fill fill_in(const json::value& context) {
  Fill fill;
  if (const std::int64_t window = count_of(member(context, "context_window_size")))
    fill.window = window;
  if (const json::value& share = member(context, "used_percentage"); share.is_number())
    fill.percent = static_cast<std::int64_t>(std::clamp(share.to_number<double>(), 0.0, 100.0));
  if (const json::value& usage = member(context, "current_usage"); usage.is_object()) {
    fill.tokens = count_of(member(usage, "input_tokens")) +
                  count_of(member(usage, "cache_read_input_tokens")) +
                  count_of(member(usage, "cache_creation_input_tokens"));
  } else if (fill.window && fill.percent) {
    fill.tokens = *fill.window / 100 * *fill.percent;
  }
  return fill;
}

std::optional<SessionInfo> session_of(Client& client, const json::value& input, const Fill& fill) {
  const std::optional<std::string> id = optional_text(member(input, "session_id"));
  if (!id)
    return choose_session(client, id,
                          optional_text(member(input, "cwd")).value_or(working_directory()));
  const auto found = client.call<ListSessions>({.limit = 1, .id = id}).sessions;
  if (found.empty()) return std::nullopt;
  return client.call<GetSession>(
      {{.host = found.front().host, .id = *id, .context_window = fill.window}});
}

/// Completes `fill`, and returns the session's counts.
std::vector<std::string> figures_from_daemon(const json::value& input, Fill& fill) {
  Client client({.autostart = false});
  client.set_deadline(std::chrono::steady_clock::now() + 100ms);
  const std::optional<SessionInfo> session = session_of(client, input, fill);
  if (!session) return {};
  if (!fill.tokens) fill.tokens = session->usage.context_tokens;
  if (!fill.window) fill.window = capacity_of(*session);
  // Reprise's own limit says nothing of a host that compacts by itself.
  const HostProfile& host = profile_of(session->host);
  const bool is_supposed = !session->context_window && session->compacts_at == session->limit &&
                           !host.program.empty() && !host.needs_summarizer;
  fill.is_near_compaction = fill.tokens && session->compacts_at && !is_supposed &&
                            is_near(*fill.tokens, *session->compacts_at);

  std::vector<std::string> figures;
  const auto add = [&](std::int64_t count, std::string_view noun) {
    if (count > 0) figures.push_back(counted(count, noun));
  };
  add(session->compactions, "compaction");
  add(std::ssize(session->loaded_skills), "skill");
  add(std::ssize(client.call<ListPins>({.session = ref_of(*session), .with_global = true}).pins),
      "pin");
  return figures;
}

}  // namespace

void statusline(Page& page, const Arguments& /*arguments*/) {
  const json::value input = hosts_input();
  Fill fill = fill_in(member(input, "context_window"));
  std::vector<std::string> figures;
  try {
    figures = figures_from_daemon(input, fill);
  } catch (const std::runtime_error&) {
    figures.clear();  // Without a daemon or a session, what the host has said is all there is.
  }
  if (fill.percent || (fill.tokens && fill.window)) {
    const std::string level = fill.percent
                                  ? fill_in_words(*fill.percent, 100)
                                  : fill_in_words(fill.tokens.value_or(0), fill.window.value_or(0));
    figures.insert(figures.begin(), level + (fill.is_near_compaction ? " (compacts soon)" : ""));
  }
  if (!figures.empty()) page.block(comma_separated(figures));
}

}  // namespace reprise::command
