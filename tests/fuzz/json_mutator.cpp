#include "tests/fuzz/json_mutator.hpp"

#include <array>
#include <utility>
#include <vector>

#include <boost/json/parse.hpp>
#include <fmt/core.h>

#include "proto/json.hpp"

namespace reprise::fuzz {
namespace {

constexpr auto edge_values = std::to_array<std::string_view>(
    {"null", "true", "false", "0", "-1", "0.5", "200000", "1000000000", "9007199254740993",
     "18446744073709551615", R"("")", R"("\u0000")", "[]", "{}"});

void collect_values(json::value& value, std::vector<json::value*>& values) {
  values.push_back(&value);
  if (json::array* elements = value.if_array()) {
    for (json::value& element : *elements) collect_values(element, values);
  } else if (json::object* members = value.if_object()) {
    for (json::key_value_pair& each : *members) collect_values(each.value(), values);
  }
}

void mutate_value(json::value& root, std::minstd_rand& random, const TextMutator& mutate_text) {
  std::vector<json::value*> values;
  collect_values(root, values);
  const auto draw = [&](const auto& choices) { return choices.at(random() % choices.size()); };
  json::value& chosen = *draw(values);
  json::value other = *draw(values);
  const bool keeps_type = random() % 4 != 0;
  if (keeps_type && chosen.is_string()) {
    chosen = mutate_text(text_of(chosen));
  } else if (keeps_type && chosen.is_array()) {
    json::array& elements = chosen.get_array();
    elements.push_back(elements.empty() ? other : draw(elements));
  } else {
    chosen = random() % 2 == 0 ? std::move(other) : json::parse(draw(edge_values));
  }
}

}  // namespace

std::optional<std::string> mutate_json_line(std::string_view input, std::minstd_rand& random,
                                            const TextMutator& mutate_text) {
  if (input.empty()) return std::nullopt;
  const std::size_t start = input.find('{', input.rfind('\n', random() % input.size()) + 1);
  if (start == std::string_view::npos) return std::nullopt;
  const std::string_view text = input.substr(start, input.find('\n', start) - start);
  boost::system::error_code error;
  json::value value = json::parse(text, error);
  if (error) return std::nullopt;
  mutate_value(value, random, mutate_text);
  return fmt::format("{}{}{}", input.substr(0, start), serialize_json(value),
                     input.substr(start + text.size()));
}

}  // namespace reprise::fuzz
