# The headers of release 0.1.0 that have moved, under their old paths. They are for other people's
# programs: no target of this project has them on its include path.
set(includes ${CMAKE_INSTALL_INCLUDEDIR}/reprise)
install(DIRECTORY client proto DESTINATION ${includes})

# Through client.hpp, a program also got the hosts' folders of proto/paths.hpp.
set(client ${PROJECT_SOURCE_DIR}/client/lib/client.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${client})
file(READ ${client} header)
file(CONFIGURE OUTPUT client/lib/client.hpp CONTENT "@header@\n#include \"proto/paths.hpp\"\n" @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/client/lib/client.hpp DESTINATION ${includes}/client/lib)

# For a project that has Reprise as a subdirectory.
add_library(reprise_subdirectory INTERFACE)
add_library(Reprise::client ALIAS reprise_subdirectory)
target_include_directories(reprise_subdirectory INTERFACE ${CMAKE_CURRENT_BINARY_DIR} .)
target_link_libraries(reprise_subdirectory INTERFACE reprise_client)
