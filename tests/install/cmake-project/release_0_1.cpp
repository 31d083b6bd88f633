// Uses each header that release 0.1.0 installed and that has moved since, as a program of then did.
#include <array>

#include "client/lib/client.hpp"

namespace {

// This needed no other header.
const auto through_client = reprise::claude_folder;

}  // namespace

#include "client/lib/platform.hpp"
#include "client/lib/subprocess.hpp"
#include "proto/clock.hpp"
#include "proto/file.hpp"
#include "proto/lists.hpp"
#include "proto/lock_record.hpp"
#include "proto/mask.hpp"
#include "proto/names.hpp"
#include "proto/paths.hpp"
#include "proto/socket.hpp"
#include "proto/tokens.hpp"
#include "proto/unique_fd.hpp"
#include "proto/utf8.hpp"

bool old_headers_work() {
  using namespace reprise;
  std::vector<std::string> names{"a"};
  add_once(names, std::string("b"));
  const Filter cat{.command = {"cat"}, .time_limit = std::chrono::seconds(30), .most_output = 9};
  const std::array results{
      through_client() == home_folder() / ".claude",
      codex_folder() == home_folder() / ".codex",
      gemini_folder() == home_folder() / ".gemini",
      lectic_data_folder() == data_home() / "lectic",
      join(names) == "a, b",
      run_filter(cat, "x") == "x",
      sibling_program("none") == "none",
      current_time() > 0,
      !is_file_at(UniqueFd(), "/"),
      !LockRecord::read("/none"),
      !is_listening("/none"),
      mask_command("run --password x") == "run --password ***",
      estimate_tokens("four") == 1,
      trim(" x ") == "x" && is_valid_utf8("é") && is_high_surrogate(0xD800),
  };
  return std::ranges::count(results, false) == 0;
}
