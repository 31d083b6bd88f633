#include "config/runs.hpp"

#include <algorithm>
#include <utility>

#include "base/os/ancestry.hpp"
#include "base/os/process.hpp"
#include "base/text/lists.hpp"

namespace reprise {
namespace {

std::vector<std::string> null_ended_words(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t end = 0; (end = text.find('\0')) != std::string_view::npos;
       text.remove_prefix(end + 1))
    words.emplace_back(text.substr(0, end));
  return words;
}

Environment variables_of(const TerminalProcess& process) {
  return [all = null_ended_words(process.variables)](const char* name) {
    const std::string lead = std::string(name) + '=';
    const auto found =
        std::ranges::find_if(all, [&](const std::string& each) { return each.starts_with(lead); });
    return found == all.end() ? std::nullopt : std::optional(found->substr(lead.size()));
  };
}

struct Run {
  ProcessId process = 0;
  std::vector<std::string> words;

  [[nodiscard]] bool has_one_of(std::string_view flags) const {
    return std::ranges::any_of(words, [flags](std::string_view word) {
      return is_one_of(word.substr(0, word.find('=')), flags);
    });
  }
};

/// The nearest of the host's processes above this one, since a model may start another.
std::optional<Run> run_of(const HostProfile& host) {
  for (ProcessId process = parent_process_id(); process > 1; process = parent_of(process)) {
    std::vector<std::string> words = null_ended_words(arguments_of(process));
    auto program = words.begin();
    if (program != words.end() && fs::path(*program).stem() == "node")
      program =
          std::find_if(program + 1, words.end(), [](auto& it) { return !it.starts_with('-'); });
    if (program != words.end() && fs::path(*program).stem() == host.program)
      return Run{process, std::move(words)};
  }
  return std::nullopt;
}

}  // namespace

bool runs_in_shared_server(const HostProfile& host) {
  const std::optional<Run> run = host.shared_server_flag.empty() ? std::nullopt : run_of(host);
  return run && run->has_one_of(host.shared_server_flag);
}

std::vector<HostTerminal> terminals_of_shared_server(const HostProfile& host) {
  if (!runs_in_shared_server(host)) return {};
  std::vector<HostTerminal> terminals;
  for (const TerminalProcess& process : terminal_processes(host.program)) {
    const Environment variables = variables_of(process);
    if (locate(host.folder, variables) != locate(host.folder)) continue;
    terminals.push_back(
        {null_ended_words(process.arguments), process.directory, process.began, variables});
  }
  return terminals;
}

std::optional<bool> is_run_attended(const HostProfile& host) {
  const std::optional<Run> run = host.one_prompt_flags.empty() ? std::nullopt : run_of(host);
  if (!run) return std::nullopt;
  return run->has_one_of(host.server_flags) ||
         (!run->has_one_of(host.one_prompt_flags) && reads_terminal(run->process));
}

}  // namespace reprise
