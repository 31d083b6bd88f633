# Each target is a function of one input. libFuzzer drives it in ./dev fuzz, and every other build
# replays the inputs that are kept here. tests/README.md has more.
option(REPRISE_FUZZ "Build the libFuzzer programs, which needs clang" OFF)

set(targets wire front_matter hooks settings entries texts records)
list(TRANSFORM targets APPEND .cpp OUTPUT_VARIABLE target_sources)
set(support checks.cpp home.cpp hook_readers.cpp private_daemon.cpp)
set(product reprise_cli reprise_daemon Threads::Threads ${REPRISE_YAML} ${REPRISE_SQLITE})

# The connectors write the path of a program beside their own. Nothing runs these.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/reprise-hook ${CMAKE_CURRENT_BINARY_DIR}/reprise)

add_executable(fuzz_replay replay_main.cpp json_mutator.cpp ${support} ${target_sources})
target_link_libraries(fuzz_replay PRIVATE ${product})
reprise_warnings(fuzz_replay)
# Most of the time to compile it goes to headers, and to optimising what runs for a second.
target_compile_options(fuzz_replay PRIVATE -O0)
set_target_properties(fuzz_replay PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

foreach(target IN LISTS targets)
  add_test(NAME fuzz/${target}
           COMMAND ${PROJECT_SOURCE_DIR}/tests/hosts/offline $<TARGET_FILE:fuzz_replay> ${target}
                   ${CMAKE_CURRENT_SOURCE_DIR}/inputs/${target})
  set_tests_properties(fuzz/${target} PROPERTIES LABELS fuzz TIMEOUT 120)
endforeach()

if(REPRISE_FUZZ)
  add_library(fuzz_support STATIC json_mutator.cpp ${support})
  target_link_libraries(fuzz_support PUBLIC ${product})
  add_custom_target(fuzzers)
  foreach(target IN LISTS targets)
    add_executable(fuzz_${target} libfuzzer_main.cpp ${target}.cpp)
    target_compile_definitions(fuzz_${target} PRIVATE REPRISE_FUZZ_TARGET=${target})
    target_link_libraries(fuzz_${target} PRIVATE fuzz_support)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${target})
  endforeach()
endif()
