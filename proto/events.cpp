#include "proto/events.hpp"

#include <algorithm>

#include <boost/mp11.hpp>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"

namespace reprise {
namespace {

/// The last two are where hosts save an output that is too long to show.
bool speaks_of_skills(std::string_view text) {
  const std::string lower = ascii_lower(text);
  return std::ranges::any_of(
      std::array{"skill", "/tool-result", "/tool-output"},
      [&](const char* sign) { return lower.find(sign) != std::string::npos; });
}

}  // namespace

json::value Event::to_json() const {
  json::value out = std::visit([](const auto& each) { return encode(each); }, what);
  json::object& fields = out.as_object();
  fields["type"] = std::visit([](const auto& each) { return each.type; }, what);
  if (id) fields["id"] = *id;
  if (at) fields["at"] = *at;
  if (from_hook) fields["from_hook"] = true;
  return out;
}

void Event::from_json(const json::value& in, const codec::Path& path) {
  const json::value& type = member(in, "type");
  bool is_known = false;
  boost::mp11::mp_for_each<boost::mp11::mp_transform<std::type_identity, event::Any>>(
      [&]<class What>(std::type_identity<What>) {
        if (What::type != text_of(type)) return;
        is_known = true;
        codec::read(in, what.emplace<What>(), path);
      });
  if (!is_known) codec::mismatch({.parent = &path, .key = "type"}, "a type of event", type);
  codec::read(member(in, "id"), id, {.parent = &path, .key = "id"});
  codec::read(member(in, "at"), at, {.parent = &path, .key = "at"});
  from_hook = member(in, "from_hook") == true;
}

std::string message_id(std::string_view turn, std::string_view text) {
  return std::string(turn).append(":").append(short_digest(text));
}

bool may_read_skill(const event::ToolCall& call) {
  return speaks_of_skills(call.tool) || speaks_of_skills(call.directory.value_or("")) ||
         std::ranges::any_of(strings_in(call.arguments), speaks_of_skills);
}

}  // namespace reprise
