#include "client/setup/host_settings.hpp"

#include <algorithm>
#include <span>

#include <boost/json/parse.hpp>

#include "config/text_file.hpp"
#include "config/toml_as_json.hpp"

namespace reprise {
namespace {

/// Of the comment that `text` begins with. 0 if there is none, or it has no end.
std::size_t comment_size(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.size(), text.find('\n'));
  const std::size_t end = text.starts_with("/*") ? text.find("*/", 2) : std::string_view::npos;
  return end != std::string_view::npos ? end + 2 : 0;
}

}  // namespace

std::string with_blank_comments(std::string_view text) {
  std::string blanked(text);
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string) {
      if (text[at] == '\\') ++at;
    } else if (const std::size_t size = comment_size(text.substr(at))) {
      std::ranges::replace_if(
          std::span(blanked).subspan(at, size),
          [](char letter) { return letter != '\n' && letter != '\r'; }, ' ');
      at += size - 1;
    }
  }
  return blanked;
}

json::value read_host_settings(const Files& files, const fs::path& file) {
  const std::optional<std::string> bytes = files.read(file, max_text_file_size);
  if (!bytes) return {};
  try {
    std::string text = decode_text(*bytes).text;
    if (file.extension() == ".toml") text = toml_as_json(text);
    json::parse_options options;
    options.allow_trailing_commas = true;
    return json::parse(with_blank_comments(text), {}, options);
  } catch (const std::runtime_error&) {
    return {};  // The host will say what is wrong with its own file.
  }
}

std::optional<std::string> own_mcp_server(const json::value& servers) {
  if (!servers.is_object()) return std::nullopt;
  for (const auto& server : servers.get_object()) {
    std::string line(text_of(member(server.value(), "command")));
    for (const json::value& each : elements_of(member(server.value(), "args")))
      line.append(" ").append(text_of(each));
    std::erase_if(line, [](char letter) { return letter == '"' || letter == '\''; });
    if (line.find("reprise mcp") != std::string::npos && member(server.value(), "enabled") != false)
      return std::string(server.key());
  }
  return std::nullopt;
}

fs::path nearest_with(const Files& files, const fs::path& directory, const char* name) {
  for (const fs::path& folder : upwards(directory)) {
    if (files.exists(folder / name)) return folder;
  }
  return directory;
}

}  // namespace reprise
