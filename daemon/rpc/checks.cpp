#include "daemon/rpc/checks.hpp"

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "config/shared_pins.hpp"
#include "daemon/replay/refusals.hpp"
#include "proto/codec.hpp"

namespace reprise {
namespace {

/// Some hosts' ids are paths.
constexpr std::size_t longest_identifier = 4096;
constexpr std::size_t most_items = 10'000;
constexpr std::size_t longest_summary = std::size_t{1} << 20U;

/// A session's fields are read and written with each of its facts.
template <class T>
void check_size(std::string_view field, const std::optional<T>& value, std::size_t most_kib) {
  if (value && serialize_json(encode(*value)).size() > most_kib << 10U) {
    throw RpcError(ErrorCode::over_limit, fmt::format("{}: larger than {} KiB", field, most_kib));
  }
}

/// For a list for each of whose items the daemon looks at a file or searches a text.
void check_length(std::string_view field, std::size_t items) {
  if (items > most_items) {
    throw RpcError(ErrorCode::over_limit, fmt::format("{}: more than {} items", field, most_items));
  }
}

void check_words(const UserWords& words) {
  check_identifier("words.id", words.id);
  check_identifier("words.fingerprint", words.fingerprint);
}

/// Far above any model's, and low enough that totals stay exact in a JavaScript number.
void check_tokens(std::string_view field, std::int64_t tokens) {
  constexpr std::int64_t most = 10'000'000'000;
  if (tokens > most) throw bad_field(field, fmt::format("more than {} in one request", most));
}

void check_request(const std::string& field, const Request& request) {
  check_identifier(field + ".key", request.key);
  check_tokens(field + ".input_tokens", request.input_tokens);
  check_tokens(field + ".output_tokens", request.output_tokens);
  check_tokens(field + ".cached_tokens", request.cached_tokens.value_or(0));
  check_tokens(field + ".context_tokens", request.context_tokens.value_or(0));
}

}  // namespace

void check_identifier(std::string_view field, const std::optional<std::string>& text) {
  if (!text) return;
  if (text->empty()) throw bad_field(field, "must not be empty");
  if (text->find('\0') != std::string::npos) throw bad_field(field, "must not hold a NUL");
  if (text->size() > longest_identifier) {
    throw RpcError(ErrorCode::over_limit,
                   fmt::format("{}: longer than {} bytes", field, longest_identifier));
  }
}

void check_session(const SessionRef& ref) {
  check_identifier("session.host", ref.host);
  check_identifier("session.id", ref.id);
  check_identifier("session.parent", ref.parent);
  check_identifier("session.ticket", ref.ticket);
  check_identifier("session.directory", ref.directory);
  check_size("session.model", ref.model, 64);
  check_size("session.agent", ref.agent, 64);
  check_size("session.denied_skills", ref.denied_skills, 64);
  check_size("session.listed_skills", ref.listed_skills, 256);
  check_size("session.recall_tool", ref.recall_tool, 1);
  check_size("session.bookmark", ref.bookmark, 64);
  check_size("session.setup", ref.setup, 256);
  if (ref.parent == ref.id) throw bad_field("session.parent", "must not be the session's own id");
}

void check_delivery(const Delivery& delivery) {
  check_identifier("call", delivery.call);
  if (delivery.part == 0) throw bad_field("part", "parts are counted from 1");
}

void check_own_fields(const ReportMessage::Params& params) {
  if (params.words) check_words(*params.words);
}

void check_own_fields(const ReportActivity::Params& params) {
  for (const UserWords& each : params.words.value_or(std::vector<UserWords>())) check_words(each);
  if (params.words) check_length("words", params.words->size());
  if (params.subagents) check_length("subagents", params.subagents->size());
  for (const Subagent& each : params.subagents.value_or(std::vector<Subagent>()))
    check_identifier("subagents.id", each.id);
  for (const Command& each : params.commands.value_or(std::vector<Command>()))
    check_identifier("commands.job", each.job);
}

void check_own_fields(const WithdrawText::Params& params) {
  if (is_blank(params.matching)) throw bad_field("matching", "must not be blank");
}

void check_own_fields(const OfferContinuation::Params& params) {
  check_identifier("to", params.to);
}

void check_own_fields(const ReportUsage::Params& params) {
  check_tokens("input_tokens", params.input_tokens);
  check_tokens("output_tokens", params.output_tokens);
  check_tokens("cached_tokens", params.cached_tokens.value_or(0));
}

void check_own_fields(const ReportRequests::Params& params) {
  if (params.requests.size() > ReportRequests::most) {
    throw RpcError(ErrorCode::over_limit,
                   fmt::format("requests: more than {} items", ReportRequests::most));
  }
  for (const Request& each : params.requests) check_request("requests", each);
}

void check_own_fields(const ClaimCall::Params& params) {
  check_identifier("claim", params.claim);
}

void check_own_fields(const ReportCompactionFailed::Params& params) {
  check_identifier("compaction_key", params.compaction_key);
}

void check_own_fields(const ReportCompacted::Params& params) {
  if (params.kept) check_length("kept", params.kept->size());
  if (!params.handoff) return;
  if (is_blank(*params.handoff))
    throw RpcError(ErrorCode::handoff_refused, "handoff: the summary is blank");
  if (params.handoff->size() > max_handoff_size) {
    throw RpcError(ErrorCode::handoff_refused,
                   fmt::format("handoff: the summary is over {} KiB", max_handoff_size >> 10U));
  }
}

void check_own_fields(const ConfirmReplay::Params& params) {
  check_length("injected", params.injected.size());
  check_length("present", params.present.size());
}

void check_own_fields(const ReportSummary::Params& params) {
  if (params.text.size() > longest_summary)
    throw RpcError(ErrorCode::over_limit, "text: a summary may have at most 1 MiB");
}

void check_own_fields(const ReportForked::Params& params) {
  check_identifier("source", params.source);
  if (params.source == params.session.id)
    throw bad_field("source", "must not be the session's own id");
}

void check_own_fields(const SyncSession::Params& params) {
  check_identifier("compaction_key", params.compaction_key);
  check_length("loaded", params.loaded.size());
  check_length("present", params.present.size());
}

void check_own_fields(const ListSessions::Params& params) {
  if (params.limit == 0) throw bad_field("limit", "must be at least 1");
}

void check_own_fields(const ListSkills::Params& params) {
  if (params.query != "") check_identifier("query", params.query);
  if (params.denied_skills) check_length("denied_skills", params.denied_skills->size());
}

void check_own_fields(const GetSkill::Params& params) {
  check_identifier("name", params.name);
}

void check_own_fields(const ReadSkillFile::Params& params) {
  check_identifier("name", params.name);
  check_identifier("file", params.file);
}

void check_own_fields(const HoldCall::Params& params) {
  check_length("pins", params.pins.size());
  check_identifier("digest", params.digest);
}

void check_own_fields(const LoadSkill::Params& params) {
  check_identifier("name", params.name);
}

void check_own_fields(const ReportSkillLoaded::Params& params) {
  check_identifier("name", params.name);
  check_identifier("path", params.path);
}

void check_own_fields(const ReportObserved::Params& params) {
  check_length("given", params.given.size());
  if (params.present) check_length("present", params.present->size());
  for (const ContextItem& item : params.given) {
    if (!item.seen_as) throw bad_field("given", "each item needs seen_as");
    if (item.files) check_length("files", item.files->size());
  }
}

void check_own_fields(const ReportRewound::Params& params) {
  if (params.until < params.after) throw bad_field("until", "must not be before after");
}

void check_own_fields(const UnloadSkill::Params& params) {
  check_identifier("name", params.name);
}

void check_own_fields(const ReportEvents::Params& params) {
  check_length("events", params.events.size());
  check_size("to", params.to, 64);
  for (const Event& each : params.events) {
    check_identifier("events.id", each.id);
    if (const auto* usage = each.as<event::Usage>())
      check_request("events.request", usage->request);
    if (const auto* ended = each.as<event::CompactionEnded>())
      check_length("events.kept", ended->kept.size());
    if (const auto* trimmed = each.as<event::ContextTrimmed>())
      check_length("events.kept", trimmed->kept.size());
  }
}

void check_own_fields(const SetPin::Params& params) {
  if (params.text.has_value() == params.file.has_value())
    throw bad_field("text", "give either text or file");
  if (params.author == Author::model && (params.file || !params.session))
    throw bad_field("author", "a model can pin only text, and only for its own session");
  if (params.text && is_blank(*params.text)) throw bad_field("text", "must not be blank");
  check_identifier("file", params.file);
  if (params.author == Author::repository) throw bad_field("author", "expected user or model");
  if (!params.before) return;
  if (params.author == Author::model)
    throw bad_field("before",
                    "only the user can set a pin that holds calls, in a terminal of their own");
  if (params.file) throw bad_field("before", "a pin that holds calls has a text, and no file");
  if (const auto fault = fault_in(*params.before)) throw bad_field("before", *fault);
}

}  // namespace reprise
