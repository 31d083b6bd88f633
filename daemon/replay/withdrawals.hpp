#pragma once

#include "daemon/store/database.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// Erases a text from a session, and from every session that may have a copy of its work.
WithdrawText::Result withdraw_everywhere(Database& db, const WithdrawText::Params& params);

/// What that would erase of the sessions' work.
WithdrawText::Result foresee_withdrawal(Database& db, const WithdrawText::Params& params);

}  // namespace reprise
