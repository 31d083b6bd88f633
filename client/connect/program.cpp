#include "client/connect/program.hpp"

#include <stdexcept>

#include "proto/os/process.hpp"

namespace reprise {

std::filesystem::path hook_program() {
  std::filesystem::path program = sibling_program("reprise-hook");
  if (program.is_absolute()) return program;
  throw std::runtime_error("reprise-hook is not beside reprise; build or install Reprise again");
}

}  // namespace reprise
