#include "client/recall/record.hpp"

#include "client/hook/driver.hpp"
#include "client/transcript/rows.hpp"

namespace reprise {
namespace {

void append_values(const json::value& value, std::string& text) {
  if (value.is_string()) text.append("\n").append(text_of(value));
  if (value.is_number()) text.append("\n").append(serialize_json(value));
  for (const json::value& each : elements_of(value)) append_values(each, text);
  if (!value.is_object()) return;
  for (const auto& each : value.get_object()) append_values(each.value(), text);
}

}  // namespace

bool read_record(const Files& files, const fs::path& file, ByteRange range, const RowFormat& format,
                 Listener& listener) {
  const auto visit = [&](std::string_view line, std::int64_t) {
    if (!listener.next_row(line) && !format.may_be_prompt(line)) return;
    const json::value row = parse_row(line);
    std::optional<Entry> entry = format.entry_in(row);
    if (!entry || entry->text.empty()) return;
    if (!entry->at) entry->at = time_of(row);
    listener.add(std::move(*entry));
  };
  return files.read_lines(file, range, visit).has_value();
}

fs::path transcript_of(const SessionInfo& session) {
  return decode<DriverBookmark>(session.bookmark.value_or(json::object())).file();
}

std::string text_of_call(std::string_view tool, const json::value& arguments) {
  std::string text(tool);
  append_values(arguments, text);
  const bool is_recall =
      tool.ends_with("recall") || text.find("\nreprise recall ") != std::string::npos;
  return is_recall ? "" : text;
}

}  // namespace reprise
