#include "client/hook/part_order.hpp"

#include <chrono>
#include <fstream>
#include <thread>

#include <fmt/core.h>

#include "base/os/process.hpp"
#include "base/text/lines.hpp"

namespace reprise {
namespace {

constexpr Timestamp longest_wait = 1500;
constexpr std::uint64_t most_notes = 64;  ///< Replays that share one at worst wait in vain.
constexpr std::chrono::milliseconds poll_interval{1};
/// For the host to read the output of a hook whose end it has seen.
constexpr std::chrono::milliseconds head_start{10};

/// A note names a replay and a part, and on its second line the process that the host waits for.
std::string heading(const PartOfReplay& own, std::int64_t part) {
  return fmt::format("{:x} {}\n", own.replay, part);
}

bool earlier_part_has_ended(const PartOfReplay& own, const HookEvent& event, const fs::path& note) {
  const std::string text = disk().read(note, 100).value_or("");
  const std::string expected = heading(own, own.part - 1);
  if (!text.starts_with(expected)) return false;
  const std::int64_t shell = parse_count(text.substr(expected.size())).value_or(0);
  // With no shell in between, it is the host itself, which lives on.
  return shell <= 1 || shell == event.host_process || !is_running(static_cast<ProcessId>(shell));
}

}  // namespace

void wait_for_earlier_part(const PartOfReplay& own, const HookEvent& event,
                           const fs::path& folder) {
  const fs::path note = folder / std::to_string(own.replay % most_notes);
  if (own.part > 1) {
    while (!earlier_part_has_ended(own, event, note) && current_time() < event.time + longest_wait)
      std::this_thread::sleep_for(poll_interval);
    std::this_thread::sleep_for(head_start);
  }
  std::error_code ignored;  // Without the note, the next part only comes later.
  fs::create_directory(folder, ignored);
  std::ofstream(note) << heading(own, own.part) << event.host_process;
}

}  // namespace reprise
