#include "daemon/replay/refusals.hpp"

#include <filesystem>

#include <fmt/core.h>

namespace reprise {

RpcError bad_field(std::string_view field, std::string_view cause) {
  return {ErrorCode::invalid_params, fmt::format("{}: {}", field, cause)};
}

RpcError unknown_session(const SessionRef& ref) {
  return {ErrorCode::unknown_session, fmt::format("no {} session \"{}\"", ref.host, ref.id)};
}

std::string normal_directory(std::string_view field, const std::string& directory) {
  const std::filesystem::path path = std::filesystem::path(directory).lexically_normal();
  if (!path.is_absolute()) throw bad_field(field, "expected an absolute path");
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace reprise
