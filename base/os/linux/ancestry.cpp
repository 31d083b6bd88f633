#include "base/os/ancestry.hpp"

#include <fstream>

#include <fmt/core.h>

namespace reprise {

pid_t parent_of(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  pid_t parent = 0;
  for (std::string word; status >> word;) {
    if (word == "PPid:") status >> parent;
  }
  return parent;
}

std::string arguments_of(pid_t process) {
  std::ifstream file(fmt::format("/proc/{}/cmdline", process));
  std::string words;
  for (std::string word; std::getline(file, word, '\0');) words += word + '\0';
  return words;
}

}  // namespace reprise
