// Converts described structs to and from JSON.
//
// Decoding ignores unknown members, lets only optionals be missing or null, and fails in one place
// with the path of the bad field. Three conventions extend it:
//   - A type with `to_json` and `from_json` converts itself.
//   - A struct with `static constexpr auto shorthand = &T::member` also decodes from a bare string.
//   - An enum with an enumerator `other` decodes unknown names to it, so that a later daemon can
//     add values without breaking this client.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <boost/describe/enum_from_string.hpp>
#include <boost/describe/enum_to_string.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

#include "proto/json.hpp"
#include "proto/nullable.hpp"

namespace reprise {
namespace codec {

/// Where a value stands in a message. It lives on the stack and becomes text only on failure.
struct Path {
  const Path* parent = nullptr;
  std::string_view key;  ///< Empty for an array's element.
  std::size_t index = 0;
};

/// Throws RpcError `invalid_params`.
[[noreturn]] void mismatch(const Path& path, std::string_view expected, const json::value& found);

void read(const json::value& in, bool& out, const Path& path);
void read(const json::value& in, std::string& out, const Path& path);
void read(const json::value& in, json::value& out, const Path& path);
void read(const json::value& in, double& out, const Path& path);

/// But for a score, every number in the contract is a count or a time: whole, not negative, exact
/// in a double.
void read(const json::value& in, std::int64_t& out, const Path& path);

template <class T>
concept Optional = std::is_base_of_v<std::optional<typename T::value_type>, T>;

template <class T>
concept Vector = std::is_same_v<std::vector<typename T::value_type>, T>;

template <class T>
concept Enum = std::is_enum_v<T>;

template <class T>
concept Struct = boost::describe::has_describe_members<T>::value;

template <Struct T, class Visitor>
void for_each_member(const Visitor& visit) {
  using Members = boost::describe::describe_members<T, boost::describe::mod_public |
                                                           boost::describe::mod_inherited>;
  boost::mp11::mp_for_each<Members>(visit);
}

template <class T>
concept SelfCoding = requires(const T& in) { in.to_json(); };

template <SelfCoding T>
void read(const json::value& in, T& out, const Path& path) {
  if (!in.is_object()) mismatch(path, "an object", in);
  out.from_json(in, path);
}

template <Enum T>
void read(const json::value& in, T& out, const Path& path) {
  if (in.is_string()) {
    if (boost::describe::enum_from_string(in.get_string().c_str(), out)) return;
    if constexpr (requires { T::other; }) {
      out = T::other;
      return;
    }
  }
  std::string names;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<T>>([&](auto enumerator) {
    names.append(names.empty() ? "one of " : ", ").append(enumerator.name);
  });
  mismatch(path, names, in);
}

template <Optional T>
void read(const json::value& in, T& out, const Path& path) {
  if (!in.is_null()) read(in, out.emplace(), path);
}

template <Vector T>
void read(const json::value& in, T& out, const Path& path) {
  if (!in.is_array()) mismatch(path, "an array", in);
  for (const json::value& element : in.get_array()) {
    const Path element_path{.parent = &path, .index = out.size()};
    read(element, out.emplace_back(), element_path);
  }
}

template <Struct T>
void read(const json::value& in, T& out, const Path& path) {
  if constexpr (requires { T::shorthand; }) {
    if (in.is_string()) return read(in, out.*T::shorthand, path);
  }
  if (!in.is_object()) mismatch(path, "an object", in);
  for_each_member<T>([&](auto field) {
    read(member(in, field.name), out.*field.pointer, Path{.parent = &path, .key = field.name});
  });
}

}  // namespace codec

template <class T>
T decode(const json::value& in) {
  T out{};
  codec::read(in, out, codec::Path{});
  return out;
}

template <codec::Enum T>
std::string_view name_of(T enumerator) {
  return boost::describe::enum_to_string(enumerator, "other");
}

template <class T>
json::value encode(const T& in) {
  if constexpr (codec::Optional<T>) {
    return in ? encode(*in) : json::value();
  } else if constexpr (codec::Vector<T>) {
    json::array out;
    for (const auto& element : in) out.push_back(encode(element));
    return out;
  } else if constexpr (codec::SelfCoding<T>) {
    return in.to_json();
  } else if constexpr (codec::Enum<T>) {
    return json::value(name_of(in));
  } else if constexpr (codec::Struct<T>) {
    json::object out;
    codec::for_each_member<T>([&](auto field) {
      const auto& value = in.*field.pointer;
      if constexpr (boost::mp11::mp_similar<std::decay_t<decltype(value)>,
                                            std::optional<int>>::value) {
        if (!value) return;
      }
      out.emplace(field.name, encode(value));
    });
    return out;
  } else {
    return json::value(in);
  }
}

}  // namespace reprise
