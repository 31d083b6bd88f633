# Apart from the settings, so that a hook does not link the TOML parser.
reprise_library(reprise_text text_file.cpp)
target_link_libraries(reprise_text PUBLIC reprise_proto)
reprise_export(reprise_text text)

file(READ summary-prompt.txt prompt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS summary-prompt.txt)
configure_file(summary_prompt.cpp.in summary_prompt.cpp @ONLY)

reprise_library(reprise_config settings_reader.cpp ${CMAKE_CURRENT_BINARY_DIR}/summary_prompt.cpp)
target_link_libraries(reprise_config PUBLIC reprise_text fmt::fmt PRIVATE tomlplusplus::tomlplusplus)

install(FILES config.toml summary-prompt.txt DESTINATION ${CMAKE_INSTALL_DATADIR}/reprise)
