#include "client/connect/connectors.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "client/lib/platform.hpp"
#include "proto/names.hpp"
#include "proto/paths.hpp"
#include "proto/utf8.hpp"

namespace reprise {

bool Connector::is_installed() const {
  std::error_code error;
  return is_runnable(std::string(program)) || fs::is_directory(config_folder(), error);
}

bool is_runnable(const std::string& program) {
  const auto executable = [](const fs::path& file) {
    std::error_code error;
    return ::access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, error);
  };
  if (program.find('/') != std::string::npos) return executable(program);
  return std::ranges::any_of(search_path("PATH"),
                             [&](const fs::path& folder) { return executable(folder / program); });
}

std::span<const Connector* const> all_connectors() {
  static constexpr std::array connectors{&claude_code_connector, &codex_connector,
                                         &gemini_cli_connector, &opencode_connector,
                                         &lectic_connector};
  return connectors;
}

const Connector& connector_of(std::string_view host) {
  std::vector<std::string> hosts;
  for (const Connector* connector : all_connectors()) {
    if (connector->host == ascii_lower(host)) return *connector;
    hosts.emplace_back(connector->host);
  }
  throw std::runtime_error(
      fmt::format("unknown host \"{}\"; the hosts are: {}", host, join(hosts)));
}

std::filesystem::path hook_program() {
  std::filesystem::path program = sibling_program("reprise-hook");
  if (program.is_absolute()) return program;
  throw std::runtime_error("reprise-hook is not beside reprise; build or install Reprise again");
}

}  // namespace reprise
