#include "proto/codec.hpp"

#include <fmt/core.h>

#include "proto/error.hpp"

namespace reprise::codec {
namespace {

constexpr std::int64_t largest_exact_number = std::int64_t{1} << 53;

std::string spell(const Path& path) {
  std::string text;
  for (const Path* step = &path; step->parent != nullptr; step = step->parent) {
    text.insert(
        0, step->key.empty() ? fmt::format("[{}]", step->index) : fmt::format(".{}", step->key));
  }
  if (text.starts_with('.')) text.erase(0, 1);
  return text.empty() ? "params" : text;
}

std::string describe(const json::value& found) {
  constexpr std::size_t longest_quoted = 40;
  if (found.is_null()) return "nothing";
  if (found.is_object()) return "an object";
  if (found.is_array()) return "an array";
  if (found.is_string() && found.get_string().size() > longest_quoted) return "a string";
  return serialize_json(found);
}

}  // namespace

void mismatch(const Path& path, std::string_view expected, const json::value& found) {
  throw RpcError(ErrorCode::invalid_params,
                 fmt::format("{}: expected {}, got {}", spell(path), expected, describe(found)));
}

void read(const json::value& in, bool& out, const Path& path) {
  if (!in.is_bool()) mismatch(path, "true or false", in);
  out = in.get_bool();
}

void read(const json::value& in, std::string& out, const Path& path) {
  if (!in.is_string()) mismatch(path, "a string", in);
  out.assign(in.get_string().data(), in.get_string().size());
}

void read(const json::value& in, json::value& out, const Path& /*path*/) {
  out = in;
}

void read(const json::value& in, double& out, const Path& path) {
  if (!in.is_number()) mismatch(path, "a number", in);
  out = in.to_number<double>();
}

void read(const json::value& in, std::int64_t& out, const Path& path) {
  boost::system::error_code error;
  out = in.to_number<std::int64_t>(error);
  if (error || out < 0 || out > largest_exact_number) {
    mismatch(path, "a whole number from 0 to 2^53", in);
  }
}

}  // namespace reprise::codec
