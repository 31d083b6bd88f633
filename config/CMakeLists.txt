reprise_library(reprise_text text_file.cpp)
target_link_libraries(reprise_text PUBLIC reprise_proto)
reprise_export(reprise_text text)

reprise_library(reprise_toml toml.cpp)
target_include_directories(reprise_toml SYSTEM PUBLIC
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(reprise_toml PUBLIC TOML_HEADER_ONLY=0)
reprise_optimize_less(reprise_toml)
# In toml++ 3.3, the test for white space marks a letter such as "é" as unreachable. g++ and clang
# both answer "no" there, which is right, and tests/unit/settings_test.cpp checks that they do.
if(REPRISE_SANITIZE)
  target_compile_options(reprise_toml PRIVATE -fno-sanitize=unreachable)
  set_target_properties(reprise_toml PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()

file(READ summary-prompt.txt prompt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS summary-prompt.txt)
configure_file(summary_prompt.cpp.in summary_prompt.cpp @ONLY)

reprise_library(reprise_config repository.cpp runs.cpp settings_reader.cpp switch.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/summary_prompt.cpp)
target_link_libraries(reprise_config PUBLIC reprise_text PRIVATE reprise_toml)
reprise_optimize_less(reprise_config)

reprise_library(reprise_rules rules.cpp shared_pins.cpp tool_calls.cpp)
target_link_libraries(reprise_rules PUBLIC reprise_config reprise_profiles PRIVATE ${REPRISE_LIBYAML})

install(FILES config.toml summary-prompt.txt DESTINATION ${CMAKE_INSTALL_DATADIR}/reprise)
