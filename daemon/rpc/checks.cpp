#include "daemon/rpc/checks.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "proto/json.hpp"

namespace reprise {
namespace {

/// Some hosts' ids are paths.
constexpr std::size_t longest_identifier = 4096;
constexpr std::size_t largest_bookmark = std::size_t{64} << 10U;

}  // namespace

RpcError bad_field(std::string_view field, std::string_view cause) {
  return {ErrorCode::invalid_params, fmt::format("{}: {}", field, cause)};
}

RpcError unknown_session(const SessionRef& ref) {
  return {ErrorCode::unknown_session, fmt::format("no {} session \"{}\"", ref.host, ref.id)};
}

void check_identifier(std::string_view field, const std::optional<std::string>& text) {
  if (!text) return;
  if (text->empty()) throw bad_field(field, "must not be empty");
  if (text->find('\0') != std::string::npos) throw bad_field(field, "must not hold a NUL");
  if (text->size() > longest_identifier) {
    throw RpcError(ErrorCode::over_limit,
                   fmt::format("{}: longer than {} bytes", field, longest_identifier));
  }
}

std::string checked_directory(std::string_view field, const std::string& directory) {
  check_identifier(field, directory);
  const std::filesystem::path path = std::filesystem::path(directory).lexically_normal();
  if (!path.is_absolute()) throw bad_field(field, "expected an absolute path");
  return path.has_filename() ? path : path.parent_path();
}

void check_session(const SessionRef& ref) {
  check_identifier("session.host", ref.host);
  check_identifier("session.id", ref.id);
  check_identifier("session.parent", ref.parent);
  if (ref.bookmark && serialize_json(*ref.bookmark).size() > largest_bookmark) {
    throw RpcError(ErrorCode::over_limit, "session.bookmark: larger than 64 KiB");
  }
  if (ref.parent == ref.id) throw bad_field("session.parent", "must not be the session's own id");
}

}  // namespace reprise
