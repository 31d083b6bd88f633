#include "client/cli/pins_view.hpp"

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "client/cli/format.hpp"
#include "proto/codec.hpp"

namespace reprise {

void show_pins(Page& page, const ListPins::Result& list) {
  if (list.pins.empty())
    return page.line({"Nothing is pinned here. Try: reprise pin \"Never push to main.\""});
  std::vector<Row> rows{headings({"PIN", "FOR", "BY", "TOKENS", "TEXT OR FILE"})};
  std::int64_t used = 0;
  for (const PinInfo& pin : list.pins) {
    const Cell content =
        pin.problem
            ? Cell(fmt::format("not used: {}: {}", short_path(pin.file.value_or("")), *pin.problem),
                   Tone::bad)
            : Cell(pin.file ? short_path(*pin.file) : one_line(pin.text.value_or("")));
    rows.push_back({{pin.name, Tone::strong},
                    std::string(name_of(pin.scope)),
                    std::string(name_of(pin.author)),
                    grouped(pin.tokens),
                    content});
    if (pin.text) used += pin.tokens;
  }
  page.table(rows, 0, true);
  page.line(
      {{fmt::format("{} of {} tokens", grouped(used), grouped(list.total_tokens)), Tone::faint}});
}

}  // namespace reprise
