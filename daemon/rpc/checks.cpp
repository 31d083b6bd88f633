#include "daemon/rpc/checks.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "proto/codec.hpp"

namespace reprise {
namespace {

/// Some hosts' ids are paths.
constexpr std::size_t longest_identifier = 4096;
constexpr std::size_t most_items = 10'000;

/// A session's fields are read and written with each of its facts.
template <class T>
void check_size(std::string_view field, const std::optional<T>& value, std::size_t most_kib) {
  if (value && serialize_json(encode(*value)).size() > most_kib << 10U) {
    throw RpcError(ErrorCode::over_limit, fmt::format("{}: larger than {} KiB", field, most_kib));
  }
}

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

void check_length(std::string_view field, std::size_t items) {
  if (items > most_items) {
    throw RpcError(ErrorCode::over_limit, fmt::format("{}: more than {} items", field, most_items));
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
  check_size("session.model", ref.model, 64);
  check_size("session.agent", ref.agent, 64);
  check_size("session.denied_skills", ref.denied_skills, 64);
  check_size("session.listed_skills", ref.listed_skills, 256);
  check_size("session.bookmark", ref.bookmark, 64);
  if (ref.parent == ref.id) throw bad_field("session.parent", "must not be the session's own id");
}

}  // namespace reprise
