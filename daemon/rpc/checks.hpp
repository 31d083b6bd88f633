// What the codec cannot see in a parameter's type. Each check throws an RpcError that names the
// field, and runs before anything is looked up or changed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "proto/activity.hpp"
#include "proto/claim_methods.hpp"
#include "proto/continuation_methods.hpp"
#include "proto/event_methods.hpp"
#include "proto/pin_methods.hpp"
#include "proto/session_facts.hpp"
#include "proto/session_queries.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {

/// An id, a key or a name: not empty, and of a sane length.
void check_identifier(std::string_view field, const std::optional<std::string>& text);

void check_session(const SessionRef& ref);
void check_delivery(const Delivery& delivery);

/// The fields that are particular to one method.
void check_own_fields(const ReportMessage::Params& params);
void check_own_fields(const ReportActivity::Params& params);
void check_own_fields(const WithdrawText::Params& params);
void check_own_fields(const OfferContinuation::Params& params);
void check_own_fields(const ReportUsage::Params& params);
void check_own_fields(const ReportRequests::Params& params);
void check_own_fields(const HoldCall::Params& params);
void check_own_fields(const ClaimCall::Params& params);
void check_own_fields(const ReportCompactionFailed::Params& params);
void check_own_fields(const ReportCompacted::Params& params);
void check_own_fields(const ConfirmReplay::Params& params);
void check_own_fields(const ReportSummary::Params& params);
void check_own_fields(const ReportForked::Params& params);
void check_own_fields(const SyncSession::Params& params);
void check_own_fields(const ListSessions::Params& params);
void check_own_fields(const ListSkills::Params& params);
void check_own_fields(const GetSkill::Params& params);
void check_own_fields(const ReadSkillFile::Params& params);
void check_own_fields(const LoadSkill::Params& params);
void check_own_fields(const ReportSkillLoaded::Params& params);
void check_own_fields(const ReportObserved::Params& params);
void check_own_fields(const ReportRewound::Params& params);
void check_own_fields(const UnloadSkill::Params& params);
void check_own_fields(const ReportEvents::Params& params);
void check_own_fields(const SetPin::Params& params);

/// All of a method's parameters.
template <class Params>
void check(const Params& params) {
  if constexpr (requires { params.session.id; }) check_session(params.session);
  if constexpr (requires { params.session->id; }) {
    if (params.session) check_session(*params.session);
  }
  if constexpr (requires { params.key; }) check_identifier("key", params.key);
  if constexpr (requires { params.directory; }) check_identifier("directory", params.directory);
  if constexpr (requires { check_own_fields(params); }) check_own_fields(params);
}

}  // namespace reprise
