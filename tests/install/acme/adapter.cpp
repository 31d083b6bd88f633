#include "client/hook/hook_input.hpp"
#include "client/hosts/acme/host.hpp"

namespace reprise::hosts::acme {
Output run(const Hook& hook) {
  const HookInput input(hook.event);
  const auto field = [&input](const char* key) { return std::string(input.field(key)); };
  const SessionRef session{.host = "acme", .id = field("session_id"), .directory = field("cwd")};
  if (input.event == "Prompt") return input.adding(hook.daemon.report<ReportMessage>({session}));
  if (input.event == "Compacted")
    return input.adding(hook.daemon.report<ReportCompacted>({session}));
  hook.daemon.report<ReportSkillLoaded>(
      {.session = session, .name = field("name"), .text = field("text")});
  return {};
}

constexpr Adapter adapter{.profile = &profile, .run = run};
}  // namespace reprise::hosts::acme
