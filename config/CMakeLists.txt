reprise_library(reprise_config names.cpp settings_reader.cpp text_file.cpp)
target_link_libraries(reprise_config PUBLIC reprise_proto PRIVATE tomlplusplus::tomlplusplus)

install(FILES config.toml DESTINATION ${CMAKE_INSTALL_DATADIR}/reprise)
