#include "client/audit/scratch_calls.hpp"

#include <limits>
#include <stdexcept>

#include <fmt/core.h>

#include "base/os/filter.hpp"
#include "base/os/process.hpp"
#include "base/text/lines.hpp"
#include "config/host_profile.hpp"

namespace reprise {

void ScratchCalls::add(Event event) {
  const auto* described = event.as<event::SessionDescribed>();
  if (described != nullptr && directory.empty() &&
      described->directory.value_or("").starts_with('/'))
    directory = described->directory.value_or("");
  if (batch_.is_full()) send(Take::nothing);
  batch_.add(std::move(event));
}

void ScratchCalls::send(Take take, Answer answer) {
  write(ReportEvents::method,
        encode(ReportEvents::Params{.session = session(), .events = batch_.take(), .take = take}),
        answer);
}

void ScratchCalls::ask(std::string_view method) {
  write(method, encode(SessionParams{session()}), Answer::kept);
}

SessionRef ScratchCalls::session() const {
  return {.host = host_,
          .id = "audit",
          .directory = directory.empty() ? fs::current_path().string() : directory,
          .setup = setup_from(environment)};
}

void ScratchCalls::write(std::string_view method, json::value params, Answer answer) {
  json::object call{
      {"jsonrpc", "2.0"}, {"id", answer == Answer::kept ? "kept" : "rows"}, {"method", method}};
  call["params"] = std::move(params);
  calls_.append(serialize_json(std::move(call))).append("\n");
  if (answer == Answer::kept) wanted_size_ = calls_.size();
}

std::vector<json::value> ScratchCalls::answers() const {
  std::vector<json::value> results;
  if (wanted_size_ == 0) return results;
  std::string printed;
  try {
    printed = run_filter({.command = {sibling_program("reprised"), "--scratch"},
                          .time_limit = std::chrono::hours(1),
                          .most_output = std::numeric_limits<std::int32_t>::max()},
                         std::string_view(calls_).substr(0, wanted_size_));
  } catch (const FilterFailed& failure) {
    throw std::runtime_error(fmt::format("reprised {}", failure.what()));
  }
  for (std::string_view rest = printed; !rest.empty();) {
    const json::value answer = parse_json(take_line(rest));
    if (const auto error = optional_text(member(answer, "error", "message")))
      throw std::runtime_error(*error);
    if (member(answer, "id") == "kept") results.push_back(member(answer, "result"));
  }
  return results;
}

}  // namespace reprise
