// libFuzzer's entry points, for the target that REPRISE_FUZZ_TARGET names.
#include <cstddef>

#include "tests/fuzz/json_mutator.hpp"
#include "tests/fuzz/targets.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t capacity);

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  reprise::fuzz::REPRISE_FUZZ_TARGET({data, size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t capacity,
                                    unsigned seed) {
  const auto mutate_text = [](std::string_view original) {
    std::string text(original);
    text.resize(2 * original.size() + 64);
    text.resize(LLVMFuzzerMutate(text.data(), original.size(), text.size()));
    return text;
  };
  std::minstd_rand random(seed);
  if (random() % 2 == 0) {
    const auto mutated = reprise::fuzz::mutate_json_line({data, size}, random, mutate_text);
    if (mutated && mutated->size() <= capacity) return mutated->copy(data, capacity);
  }
  return LLVMFuzzerMutate(data, size, capacity);
}
}
// NOLINTEND(readability-identifier-naming)
