#include "client/hosts/gemini-cli/transcript.hpp"

#include <utility>

#include "client/hook/skill_reads.hpp"
#include "client/hook/transcript.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "proto/text/lines.hpp"

namespace reprise::hosts::gemini_cli {

std::optional<ContextItem> activated_skill(std::string_view output) {
  constexpr std::string_view lead = "<activated_skill name=\"";
  if (!output.starts_with(lead) || output.find("</activated_skill>") == std::string_view::npos)
    return std::nullopt;
  ContextItem skill{
      .name = std::string(output.substr(lead.size(), output.find('"', lead.size()) - lead.size())),
      .kind = Kind::skill};
  const std::size_t folder = output.find("\n/", output.rfind("<available_resources>"));
  if (folder != std::string_view::npos) {
    output.remove_prefix(folder + 1);
    skill.path = fs::path(take_line(output)).parent_path();
  }
  return skill;
}

void TranscriptReader::read(const json::value& row, std::int64_t start, Findings& findings) {
  const bool begins_history = std::exchange(new_chat, member(row, "$set", "sessionId").is_string());
  if (const json::value& tokens = member(row, "tokens"); tokens.is_object()) {
    findings.add_usage(
        {.input_tokens = count_of(member(tokens, "input")),
         .output_tokens = count_of(member(tokens, "output")) + count_of(member(tokens, "thoughts")),
         .cached_tokens = count_of(member(tokens, "cached")),
         .key = optional_text(member(row, "id"))});
  }
  for (const json::value& part : elements_of(member(row, "content"))) {
    const std::string_view text = text_of(member(part, "text"));
    // A summarizer may think aloud before the tag, but so may a user who quotes it.
    const std::size_t tag = text.find(snapshot_tag);
    if (member(row, "type") == "user" &&
        (tag == 0 || (begins_history && tag != std::string_view::npos))) {
      findings.add_boundary(std::string(text_of(member(row, "id"))), start);
      if (findings.boundary) findings.boundary->summary = text;
    }
    if (const auto skill =
            activated_skill(text_of(member(part, "functionResponse", "response", "output"))))
      findings.add_load(*skill);
    const json::value& call = member(part, "functionCall");
    for (const fs::path& file : skill_files_read(
             {profile.find_tool(text_of(member(call, "name"))), member(call, "args"), directory},
             home)) {
      findings.present.push_back({.path = file});
    }
  }
}

}  // namespace reprise::hosts::gemini_cli
