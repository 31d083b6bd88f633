#include "client/lib/spool.hpp"

#include <atomic>
#include <utility>

#include <fmt/core.h>

#include "base/os/clock.hpp"
#include "base/os/file.hpp"
#include "base/os/process.hpp"
#include "base/secrets/mask.hpp"
#include "base/text/digest.hpp"
#include "client/lib/spooled_events.hpp"
#include "proto/activity.hpp"
#include "proto/codec.hpp"
#include "proto/event_methods.hpp"
#include "proto/redaction.hpp"
#include "proto/session_facts.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_spooled = 10'000;
constexpr std::uintmax_t most_spooled_bytes = std::uintmax_t{64} << 20U;

bool has_room(const fs::path& folder, std::uintmax_t bytes) {
  std::size_t files = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    ++files;
    if (const std::uintmax_t size = entry.file_size(error); !error) bytes += size;
  }
  return files < most_spooled && bytes <= most_spooled_bytes;
}

/// The member `key` is one such item or a list of them, if it is there.
template <class Item>
void redact_member(json::object& params, std::string_view key) {
  json::value& items = params[key];
  if (items.is_null()) {
    params.erase(key);
  } else if (items.is_array()) {
    for (json::value& each : items.get_array())
      each = encode(redact_for_storage(decode<Item>(each)));
  } else {
    items = encode(redact_for_storage(decode<Item>(items)));
  }
}

void mask_text_of(json::object& holder) {
  if (json::value* text = holder.if_contains("text"); text != nullptr && text->is_string())
    *text = mask_text(text_of(*text));
}

}  // namespace

void spool_fact(const fs::path& folder, std::string_view method, json::object params) {
  if (member(params["session"], "unsaved") == true) return;
  if (method == ReportEvents::method && !reduce_events_for_spool(params)) return;
  if (method == ReportMessage::method) params.erase("text");
  if (method == ReportSkillLoaded::method) mask_text_of(params);
  for (const char* key : {"given", "present"}) {
    if (!params.contains(key) || !params[key].is_array()) continue;
    for (json::value& item : params[key].get_array()) {
      if (item.is_object()) mask_text_of(item.get_object());
    }
  }
  if (!member(params["words"], "unless_blocked").is_null()) params["words"] = nullptr;
  redact_member<UserWords>(params, "words");
  redact_member<Command>(params, "commands");
  redact_member<Subagent>(params, "subagents");
  if (params.erase("handoff") > 0) {
    // No answer came, so the host kept its conversation.
    method = ReportCompactionFailed::method;
    params["reason"] = "the daemon did not answer the hand-off";
    json::value key = params["key"];
    params["compaction_key"] = std::move(key);
    params.erase("call");
  }
  params["deliver"] = false;

  static std::atomic<unsigned> sequence = 0;
  // Of these, only a session's latest counts, and it must come before that session's other facts.
  const std::string name =
      method == ReportOff::method
          ? fmt::format("0-off-{}.json", short_digest(serialize_json(params["session"])))
          : fmt::format("{:015}-{:010}-{}.json", current_time(), sequence++, process_id());
  const json::value given = std::move(params);
  const std::string fact = serialize_json(json::object{
      {"method", method}, {"params", with_texts_masked(method, given).value_or(given)}});
  create_private_folders(folder);
  if (!has_room(folder, fact.size())) {
    throw FileError(folder, std::errc::no_space_on_device, "the spool is full");
  }
  replace_file(folder / name, fact, private_file);
}

std::size_t count_spooled(const fs::path& folder) {
  std::size_t count = 0;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().native().ends_with(".json")) ++count;
  }
  return count;
}

}  // namespace reprise
