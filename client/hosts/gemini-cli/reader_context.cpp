#include "client/hosts/gemini-cli/reader_context.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "base/text/digest.hpp"
#include "client/hosts/gemini-cli/reader_messages.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

/// Applies rows in their order. A message that has been removed is null.
class History {
 public:
  void apply(const json::value& row) {
    if (const auto id = optional_text(member(row, "id"))) {
      if (const auto known = find(member(row, "id")); known != messages_.end()) {
        *known = row;
      } else {
        places_[*id] = std::ssize(messages_);
        messages_.push_back(row);
      }
    }
    messages_.erase(find(member(row, "$rewindTo")), messages_.end());
    const json::value& patch = member(row, "$patch");
    update(patch);
    for (const json::value& change : elements_of(member(patch, "updates"))) update(change);
    for (const json::value& id : elements_of(member(patch, "removeIds"))) {
      if (const auto known = find(id); known != messages_.end()) *known = nullptr;
    }
  }

  std::vector<json::value> messages() && {
    std::erase(messages_, nullptr);
    return std::move(messages_);
  }

 private:
  std::vector<json::value>::iterator find(const json::value& id) {
    const auto place = id.is_string() ? places_.find(text_of(id)) : places_.end();
    if (place == places_.end() || place->second >= std::ssize(messages_)) return messages_.end();
    const auto message = messages_.begin() + place->second;
    return member(*message, "id") == id ? message : messages_.end();
  }

  void update(const json::value& change) {
    const auto known = find(member(change, "id"));
    if (known != messages_.end() && !member(change, "content").is_null())
      known->as_object()["content"] = member(change, "content");
  }

  std::vector<json::value> messages_;
  std::map<std::string, std::ptrdiff_t, std::less<>> places_;
};

/// The texts in the user's role, and the ids of the results.
std::string outline_of(std::span<const json::value> messages) {
  std::string outline;
  for (const json::value& message : messages) {
    if (member(message, "type") != "user") continue;
    outline += text_parts(message);
    for (const json::value& part : elements_of(member(message, "content")))
      outline += text_of(member(part, "functionResponse", "id"));
  }
  return outline;
}

}  // namespace

std::vector<json::value> messages_in(const RecordFile& record, ByteRange range) {
  History history;
  static_cast<void>(read_rows(record.files, record.path, range,
                              [&](const json::value& row, std::int64_t) { history.apply(row); }));
  return std::move(history).messages();
}

bool repeats_history(const RecordFile& record, ByteRange old) {
  History copies;
  bool is_complete = false;
  const auto visit = [&](const json::value& row, std::int64_t) {
    is_complete = is_complete || !member(row, "$patch").is_null();
    if (!is_complete) copies.apply(row);
  };
  static_cast<void>(read_rows(record.files, record.path, {old.to}, visit));
  return outline_of(std::move(copies).messages()) == outline_of(messages_in(record, old));
}

Events kept_by(std::span<const json::value> messages) {
  Events kept;
  for (const json::value& message : messages) {
    std::ranges::move(calls_in(message), std::back_inserter(kept));
    if (member(message, "type") != "user") continue;
    read_results(message, kept);
    std::string text = text_parts(message);
    if (text.empty()) continue;
    kept.push_back({event::UserMessage{.fingerprint = short_digest(text)}});
    // A copy does not say which command or file it has the text of, so that is to be searched.
    kept.push_back({event::Instructions{.channel = Channel::output, .text = std::move(text)}});
  }
  return kept;
}

}  // namespace reprise::hosts::gemini_cli
