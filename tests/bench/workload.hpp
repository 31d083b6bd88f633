// Skills, prompts and transcripts to measure with.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace reprise::bench {

/// Whether the skills and prompts are real ones from ../shared. Otherwise they are made up.
bool has_real_workload();

/// Writes `count` skills with distinct names into `root`. Past 200, the same ones come again.
void write_skills(const std::filesystem::path& root, std::size_t count);

/// The same series on every run.
const std::string& prompt(std::size_t number);

/// One turn of a Claude Code transcript, of about 4 KB: a tool's output, and a model request.
std::string transcript_turn(std::size_t number);

/// Makes its folder too.
void write_file(const std::filesystem::path& path, const std::string& text);

}  // namespace reprise::bench
