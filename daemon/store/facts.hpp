// What tells a repeat from a new fact: the keys of facts, and the answers to recent calls.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

/// False if the session already has this key for this method.
bool claim_key(Database& db, const Session& session, std::string_view method, std::string_view key);

struct AnsweredCall {
  std::string method;
  json::value answer;
};

std::optional<AnsweredCall> find_call(Database& db, const Session& session, std::string_view call);

/// Replaces an earlier answer to the same call. Retention removes it after a day.
void save_call(Database& db, const Session& session, std::string_view call,
               const AnsweredCall& answered);

}  // namespace reprise::store
