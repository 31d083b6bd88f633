#include <algorithm>
#include <csignal>
#include <cstdio>
#include <exception>
#include <span>

#include "client/hook/adapters.hpp"
#include "client/hook/stdio.hpp"
#include "client/lib/handoff.hpp"
#include "proto/utf8.hpp"
#include "proto/version.hpp"

namespace reprise {
namespace {

using hook::Adapter;
using hook::adapters;

std::string usage() {
  std::string text =
      "usage: reprise-hook HOST [EVENT] [--part N], as `reprise connect` sets it up. Hosts:";
  for (const Adapter& adapter : adapters) text.append(" ").append(adapter.host);
  return text;
}

void run(std::span<char*> arguments) {
  const std::string_view host = arguments.empty() ? "" : arguments[0];
  if (host == "--version" || host == "--help") {
    write_output((host == "--help" ? usage() : "reprise-hook " + std::string(version())) + "\n");
    return;
  }
  const auto* adapter = std::ranges::find(adapters, host, &Adapter::host);
  if (adapter == adapters.end()) throw std::runtime_error(usage());
  if (inside_summarizer()) return;
  hook::Invocation invocation;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    if (std::string_view(arguments[i]) == "--part" && i + 1 < arguments.size()) {
      invocation.part = parse_count(arguments[++i]);
    } else {
      invocation.event = arguments[i];
    }
  }
  Client client({.one_event = true});
  adapter->run(client, invocation);
}

}  // namespace
}  // namespace reprise

/// Always 0: to a host, any other code means "block this turn".
int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  try {
    reprise::run(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
  } catch (const std::exception& error) {
    static_cast<void>(
        std::fprintf(stderr, "reprise-hook: %s\n", reprise::one_line(error.what()).c_str()));
  }
  return 0;
}
