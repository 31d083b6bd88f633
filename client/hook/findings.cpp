#include "client/hook/findings.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "proto/tags.hpp"
#include "proto/text/lines.hpp"

namespace reprise {

std::optional<ContextItem> item_opened_by(std::string_view rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" >"));
  if (word == tag::catalog) return ContextItem{.kind = Kind::catalog};
  if (word == tag::bootstrap) return ContextItem{.kind = Kind::bootstrap};

  constexpr std::string_view name_lead = " name=\"";
  rest.remove_prefix(word.size());
  if (!rest.starts_with(name_lead)) return std::nullopt;
  rest.remove_prefix(name_lead.size());
  if (word == tag::pin) return ContextItem{.kind = Kind::pins};
  if (word != tag::skill) return std::nullopt;
  return ContextItem{.name = std::string(rest.substr(0, rest.find('"'))), .kind = Kind::skill};
}

bool Findings::has_only_usage() const {
  return !usage.empty() && !boundary && commands.empty() && loaded.empty() && present.empty();
}

void Findings::add_usage(ReportUsage::Params request, std::optional<Timestamp> time) {
  if (request.input_tokens + request.output_tokens == 0) return;
  if (!usage.empty() && usage.back().key == request.key) usage.pop_back();
  usage.push_back(std::move(request));
  if (boundary && !std::exchange(boundary->answered, true)) boundary->answered_at = time;
}

void Findings::add_boundary(std::string key, std::int64_t offset) {
  std::ranges::move(std::exchange(usage, {}), std::back_inserter(earlier_usage));
  present.clear();
  boundary = {.key = std::move(key), .offset = offset};
}

void Findings::add_load(const ContextItem& skill) {
  loaded.push_back(skill);
  present.push_back(skill);
}

void Findings::add_injected(std::string_view text) {
  if (boundary && !boundary->answered) boundary->injected.emplace_back(text);
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const auto item = line.starts_with('<') ? item_opened_by(line.substr(1)) : std::nullopt;
    if (!item) continue;
    present.push_back(*item);
    // First, as what the host says of a skill counts for more.
    if (item->kind == Kind::skill) loaded.insert(loaded.begin(), *item);
  }
}

}  // namespace reprise
