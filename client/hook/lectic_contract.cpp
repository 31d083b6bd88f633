#include "client/hook/lectic_contract.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "client/hook/lectic_conversation.hpp"
#include "client/hook/stdio.hpp"
#include "proto/paths.hpp"
#include "proto/tokens.hpp"
#include "proto/utf8.hpp"

namespace reprise::hook {

std::string variable(const char* name) {
  return environment(name).value_or("");
}

std::optional<std::int64_t> count_variable(const char* name) {
  constexpr std::int64_t plausible = 1'000'000'000;
  const std::optional<std::int64_t> count = parse_count(trim(variable(name)));
  return count <= plausible ? count : std::nullopt;
}

std::optional<fs::path> conversation_file() {
  const std::optional<std::string> file = environment("LECTIC_FILE");
  if (!file) return std::nullopt;
  return fs::weakly_canonical(fs::absolute(*file));
}

ReportUsage::Params usage_of(std::string_view context) {
  const std::int64_t total = count_variable("TOKEN_USAGE_TOTAL").value_or(0);
  if (total == 0) return {.input_tokens = estimate_tokens(unescaped(context)), .estimated = true};
  const std::int64_t output = std::min(total, count_variable("TOKEN_USAGE_OUTPUT").value_or(0));
  return {.input_tokens = total - output,
          .output_tokens = output,
          .cached_tokens = count_variable("TOKEN_USAGE_CACHED")};
}

void Attachment::add(std::string_view part) {
  text.append(text.empty() ? "" : "\n\n").append(part);
}

void Attachment::add(const std::optional<Replay>& replay) {
  if (!replay) return;
  for (const Injection& injection : replay->injections) add(injection.text);
}

/// The blank line ends the headers, so that text cannot be one. Lectic escapes text at line feeds
/// only, and after a bare carriage return it would be read back as a part of the document.
bool Attachment::print() const {
  if (text.empty()) return true;
  std::string output;
  for (const std::string& header : headers) output += fmt::format("LECTIC:{}\n", header);
  return write_output(fmt::format("{}\n{}\n", output, with_line_feeds(text)));
}

}  // namespace reprise::hook
