find_package(doctest 2.4 REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(NOT REPRISE_STATIC_HOOK)
  set(dynamic_hook 1)
endif()
add_subdirectory(bench)
add_subdirectory(fuzz)

# Optimising the tests would double the build's time and check nothing more.
add_compile_options(-O0)

add_library(doctest_main OBJECT support/doctest_main.cpp)
target_link_libraries(doctest_main PUBLIC doctest::doctest)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
file(GLOB adapter_sources CONFIGURE_DEPENDS hosts/*.cpp hosts/*/*.cpp)
add_executable(unit_tests ${unit_sources} ${adapter_sources})
set_source_files_properties(${unit_sources} PROPERTIES UNITY_GROUP unit)
set_source_files_properties(${adapter_sources} PROPERTIES UNITY_GROUP adapters)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(unit_tests PRIVATE doctest_main reprise_cli reprise_daemon)
target_compile_definitions(unit_tests PRIVATE REPRISE_SOURCE="${PROJECT_SOURCE_DIR}")
add_test(NAME unit COMMAND unit_tests)

add_executable(client_tests e2e/client_test.cpp)
target_link_libraries(client_tests PRIVATE doctest_main reprise_client)
target_compile_definitions(client_tests PRIVATE REPRISED="$<TARGET_FILE:reprised>"
                           REAPER="${CMAKE_CURRENT_SOURCE_DIR}/support/reaper")
add_dependencies(client_tests reprised)
add_test(NAME e2e/client COMMAND client_tests)

# One test for each file. Its name decides its label, and whether it is left to ./dev test-all.
set(needs_no_host "^e2e/|/(hook|connect|adapter|faults|oracle)$")
set(short_host_run "^hosts/(smoke|lectic/)")
set(compiles_product "^install/(clone|debian-13|new-host)$")

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     e2e/*.test.js hosts/*.test.js hosts/*/*.test.js install/*.test.js)
foreach(script IN LISTS scripts)
  string(REPLACE ".test.js" "" name ${script})
  string(REGEX MATCH "^[^/]+" label ${name})
  if(name MATCHES "${needs_no_host}")
    set(label e2e)
  endif()
  set(wrappers "")
  if(name MATCHES "${compiles_product}"
     OR (label STREQUAL "hosts" AND NOT name MATCHES "${short_host_run}"))
    list(APPEND wrappers ${CMAKE_CURRENT_SOURCE_DIR}/support/wide)
  endif()
  # The install tests need a second user, which this namespace lacks. They wrap `connect` alone.
  if(name MATCHES "connect" OR label STREQUAL "hosts")
    list(APPEND wrappers ${CMAKE_CURRENT_SOURCE_DIR}/hosts/offline)
  endif()
  add_test(NAME ${name} COMMAND ${wrappers} node --test --test-reporter=spec ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    LABELS ${label} TIMEOUT 1200 SKIP_RETURN_CODE 77
    ENVIRONMENT "REPRISE_BUILD=${PROJECT_BINARY_DIR};REPRISE_DYNAMIC_HOOK=${dynamic_hook}")
endforeach()
# The longest of ./dev test starts first.
set_tests_properties(hosts/smoke PROPERTIES COST 1000)
