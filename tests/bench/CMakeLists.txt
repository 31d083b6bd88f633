# Only ./dev bench builds it.
add_executable(reprise-bench EXCLUDE_FROM_ALL
  footprint.cpp growth.cpp lab.cpp latency.cpp main.cpp measure.cpp process.cpp stalls.cpp
  workload.cpp)
target_link_libraries(reprise-bench PRIVATE reprise_rules reprise_client Threads::Threads)
target_compile_definitions(reprise-bench PRIVATE
  REPRISE_SOURCE="${PROJECT_SOURCE_DIR}" REPRISE_BIN="$<TARGET_FILE_DIR:reprised>")
add_dependencies(reprise-bench reprised reprise reprise-hook)
