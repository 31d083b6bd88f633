#include "client/hosts/lectic/contract.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"
#include "client/hosts/lectic/conversation.hpp"

namespace reprise::hosts::lectic {

std::string Variables::text(const char* name) const {
  return event.variables(name).value_or("");
}

std::optional<std::int64_t> Variables::count(const char* name) const {
  constexpr std::int64_t plausible = 1'000'000'000;
  const std::optional<std::int64_t> number = parse_count(trim(text(name)));
  return number <= plausible ? number : std::nullopt;
}

std::optional<fs::path> conversation_file(const Hook& hook) {
  const std::optional<std::string> file = hook.event.variables("LECTIC_FILE");
  if (!file) return std::nullopt;
  return hook.files.real_path(hook.event.directory / *file);
}

ReportUsage::Params Variables::usage(std::string_view context) const {
  const std::int64_t total = count("TOKEN_USAGE_TOTAL").value_or(0);
  if (total == 0) return {.input_tokens = estimate_tokens(unescaped(context)), .estimated = true};
  const std::int64_t output = std::min(total, count("TOKEN_USAGE_OUTPUT").value_or(0));
  return {.input_tokens = total - output,
          .output_tokens = output,
          .cached_tokens = count("TOKEN_USAGE_CACHED")};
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
std::string Attachment::spelled() const {
  if (text.empty()) return {};
  std::string output;
  for (const std::string& header : headers) output += fmt::format("LECTIC:{}\n", header);
  return fmt::format("{}\n{}\n", output, with_line_feeds(text));
}

}  // namespace reprise::hosts::lectic
