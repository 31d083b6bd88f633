// `reprise forget`.
#include <fmt/core.h>

#include "base/os/terminal.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "client/cli/catch_up.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/format.hpp"
#include "client/cli/questions.hpp"
#include "client/cli/session_views.hpp"
#include "client/cli/work_choice.hpp"

namespace reprise::command {
namespace {

bool asks_first(const Arguments& arguments) {
  return is_interactive() && !arguments.yes && !arguments.json;
}

bool agrees_to_erase(Page& page) {
  if (is_yes(ask(page, "Erase it? [y/N]"))) return true;
  page.line({"Nothing was erased."});
  return false;
}

void show_texts(Page& page, const SessionInfo& session, const std::vector<std::string>& texts) {
  page.line({"From ", session_in_words(session), ", each of these would be erased whole:"});
  for (const std::string& text : texts) page.line({"  - ", clipped(one_line(text), 400)});
  page.line({texts.empty() ? "  (No message has it.)" : ""});
  page.line({"So would each line that has it in a summary, a skill or an earlier replay."});
}

void withdraw(Page& page, Client& client, const PastSession& session, const Arguments& arguments) {
  if (!session.is_followed) {
    throw std::runtime_error(
        "Reprise has stored nothing of that session; without --matching, `forget` keeps all of it "
        "out of `recall` and `continue`");
  }
  catch_up_with(client, session);  // Or a message that has not been read yet would still arrive.
  WithdrawText::Params params{ref_of(session), arguments.matching.value_or(""), true};
  if (asks_first(arguments)) {
    show_texts(page, session,
               client.call<WithdrawText>(params).texts.value_or(std::vector<std::string>()));
    if (!agrees_to_erase(page)) return;
  }
  params.dry_run.reset();
  const auto result = client.call<WithdrawText>(params);
  if (arguments.json) return write_json(page, encode(result));
  page.line({fmt::format("Withdrew {}, {} and {} from {}.", counted(result.messages, "message"),
                         counted(result.commands, "command"), counted(result.findings, "finding"),
                         session.id)});
  if (!result.pins.empty())
    page.line({{"These pins hold it too, until you unpin them: " + comma_separated(result.pins),
                Tone::warning}});
}

void show_all_of(Page& page, Client& client, const PastSession& session) {
  if (!session.is_followed)
    return page.line({"This would keep ", session_in_words(session), ", out of Reprise for good."});
  const auto messages = client.call<GetWords>({ref_of(session)}).words;
  page.line({"This would erase ", session_in_words(session), ":"});
  page.line({fmt::format(
      "  {}, {}, {}, its task, its own pins and its subagents.",
      counted(std::ssize(messages), "message"),
      counted(std::ssize(session.loaded_skills) + std::ssize(session.absent_skills), "skill"),
      counted(session.compactions, "compaction"))});
  page.line({"The agent's own record of it stays."});
}

}  // namespace

void forget(Page& page, const Arguments& arguments) {
  require_user("forget");
  Client client = patient_client(std::chrono::seconds(60));
  PastSession session = arguments.session
                            ? choose_past_session(client, arguments.session, working_directory())
                            : PastSession{chosen_session(client, arguments)};
  if (arguments.matching) return withdraw(page, client, session, arguments);
  if (asks_first(arguments)) {
    read_title(session);
    show_all_of(page, client, session);
    if (!agrees_to_erase(page)) return;
  }
  DeleteSession::Result result;
  if (session.is_followed) {
    result = client.call<DeleteSession>({.session = ref_of(session), .thorough = true});
  } else {
    client.call<ReportOff>({ref_of(session)});
  }
  if (arguments.json) return write_json(page, encode(result));
  const std::int64_t children = result.deleted - 1;
  page.line({fmt::format("Forgot {}{}.", session.id,
                         children > 0 ? " and its " + counted(children, "child session") : "")});
}

}  // namespace reprise::command
