// `reprise usage`.
#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include <fmt/core.h>

#include "base/text/names.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/format.hpp"
#include "proto/usage_methods.hpp"

namespace reprise::command {
namespace {

/// One way to divide the totals.
struct Grouping {
  const char* key = "";  ///< In the JSON, where the list has an "s" after it.
  const char* heading = "";
  std::string (*name_of)(const UsagePeriod&) = nullptr;
  std::string (*on_screen)(const std::string&) = [](const std::string& name) { return name; };
};

constexpr std::array groupings{
    Grouping{"day", "DAY", [](const UsagePeriod& it) { return local_day(it.start); }},
    Grouping{"project", "PROJECT", [](const UsagePeriod& it) { return it.project; }, short_path},
    Grouping{"host", "HOST", [](const UsagePeriod& it) { return it.host; }, host_title},
    Grouping{"model", "MODEL", [](const UsagePeriod& it) { return it.model.value_or("unknown"); }},
};

std::map<std::string, UsageTotals> totals_by(const Grouping& grouping,
                                             const GetUsage::Result& usage) {
  std::map<std::string, UsageTotals> totals;
  for (const UsagePeriod& period : usage.periods) totals[grouping.name_of(period)] += period.totals;
  return totals;
}

json::value as_json(const GetUsage::Result& usage, const UsageTotals& total) {
  json::object report{{"total", encode(total)}};
  for (const Grouping& grouping : groupings) {
    json::array& list = report[std::string(grouping.key) + "s"].emplace_array();
    for (const auto& [name, totals] : totals_by(grouping, usage))
      list.emplace_back(encode(totals)).as_object()[grouping.key] = name;
  }
  return report;
}

/// The figures come first, so that a long name moves nothing.
Cell row_of(const std::array<std::string, 6>& figures, const std::string& name, Tone tone) {
  const auto& [requests, input, cached, output, compactions, injected] = figures;
  return {fmt::format("{:>8} {:>6} {:>6} {:>6} {:>11} {:>8}  {}", requests, input, cached, output,
                      compactions, injected, name),
          tone};
}

Cell row_of(const UsageTotals& it, const std::string& name, Tone tone = Tone::plain) {
  return row_of({grouped(it.requests), rounded(it.input_tokens), rounded(it.cached_tokens),
                 rounded(it.output_tokens), grouped(it.compactions), rounded(it.injected_tokens)},
                name, tone);
}

void show_usage(Page& page, const GetUsage::Result& usage, const UsageTotals& total) {
  const auto head = [&page](const char* heading) {
    page.line({row_of({"REQUESTS", "INPUT", "CACHED", "OUTPUT", "COMPACTIONS", "INJECTED"}, heading,
                      Tone::faint)});
  };
  // A table of one row would only repeat the total.
  std::vector<std::string> in_common;
  for (const Grouping& grouping : groupings) {
    const std::map<std::string, UsageTotals> rows = totals_by(grouping, usage);
    if (rows.size() == 1) {
      in_common.push_back(grouping.on_screen(rows.begin()->first));
      continue;
    }
    head(grouping.heading);
    for (const auto& [name, totals] : rows) page.line({row_of(totals, grouping.on_screen(name))});
    page.line();
  }
  if (in_common.size() == groupings.size()) head("TOTAL");
  page.line({row_of(total, "in all", Tone::strong)});
  if (!in_common.empty()) page.line({fmt::format("All of it: {}.", comma_separated(in_common))});
  page.line();
  page.line({fmt::format("Reprise injected about {}, counting each text once.",
                         counted(total.injected_tokens, "token"))});
  page.line({"Later requests read them again, as they do all of the context."});
}

}  // namespace

void usage(Page& page, const Arguments& arguments) {
  GetUsage::Params params;
  if (arguments.since) params.since = parse_since(*arguments.since, current_time());
  const GetUsage::Result usage = patient_client(std::chrono::seconds(60)).call<GetUsage>(params);
  UsageTotals total;
  for (const UsagePeriod& period : usage.periods) total += period.totals;
  if (arguments.json) return write_json(page, as_json(usage, total));
  if (usage.periods.empty()) return page.line({"No requests are known from that time."});
  show_usage(page, usage, total);
}

}  // namespace reprise::command
