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

Session require_session(Database& db, const SessionRef& ref) {
  std::optional<Session> session = store::find_session(db, ref);
  if (!session) throw unknown_session(ref);
  return std::move(*session);
}

std::string normal_directory(std::string_view field, const std::string& directory) {
  const std::filesystem::path path = std::filesystem::path(directory).lexically_normal();
  if (!path.is_absolute()) throw bad_field(field, "expected an absolute path");
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace reprise
