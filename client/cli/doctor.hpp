// `reprise doctor`: looks at everything that a replay depends on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/terminal.hpp"
#include "client/lib/client.hpp"

namespace reprise {

enum class Verdict : std::uint8_t {
  ok,
  note,  ///< Worth knowing, but it may be as the user wants it.
  problem,
};
BOOST_DESCRIBE_ENUM(Verdict, ok, note, problem)

struct Finding {
  std::string subject;
  Verdict verdict = Verdict::ok;
  std::string detail;
  std::optional<std::string> remedy;  ///< With every verdict but `ok`.
};
BOOST_DESCRIBE_STRUCT(Finding, (), (subject, verdict, detail, remedy))

std::vector<Finding> examine(Client& client);

void show_findings(Page& page, const std::vector<Finding>& findings);

}  // namespace reprise
