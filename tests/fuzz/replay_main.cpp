// Runs a target on each file of a folder, in a build without libFuzzer.
#include <cstdio>
#include <exception>
#include <map>
#include <set>
#include <span>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "proto/framing.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/targets.hpp"

namespace reprise::fuzz {
namespace {

void replay(std::span<char*> arguments) {
  const std::map<std::string_view, void (*)(std::string_view)> targets{
      {"wire", wire},         {"front_matter", front_matter}, {"hooks", hooks},
      {"settings", settings}, {"entries", entries},           {"texts", texts},
      {"records", records}};
  if (arguments.size() != 2 || !targets.contains(arguments[0]))
    throw std::runtime_error("usage: fuzz_replay TARGET FOLDER");
  const std::set<fs::path> files(fs::directory_iterator(arguments[1]), fs::directory_iterator{});
  require(!files.empty(), "a target has inputs");
  for (const fs::path& file : files) {
    // First, and unbuffered, so that the last name is that of an input which aborts.
    fmt::print(stderr, "{}\n", file.filename().string());
    targets.at(arguments[0])(read_file(file, max_message_size));
  }
}

}  // namespace
}  // namespace reprise::fuzz

int main(int argc, char** argv) {
  try {
    reprise::fuzz::replay(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "fuzz_replay: %s\n", error.what()));
    return 1;
  }
}
