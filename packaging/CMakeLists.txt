# The CMake package, for find_package(Reprise).
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Reprise)
configure_file(RepriseConfig.cmake.in RepriseConfig.cmake @ONLY)
write_basic_package_version_file(RepriseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT RepriseTargets NAMESPACE Reprise:: DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/RepriseConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/RepriseConfigVersion.cmake
        DESTINATION ${package_folder})
configure_file(install_headers.cmake.in install_headers.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_headers.cmake)

# For the archive and the npm package: the same objects linked again, into bin-static.
if(REPRISE_STATIC_HOOK)
  add_custom_target(reprise_static_programs)
  foreach(program reprise reprise-hook reprised)
    add_executable(${program}-static EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${program}>)
    set_target_properties(${program}-static PROPERTIES REPRISE_STATIC ON LINKER_LANGUAGE CXX
      OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin-static)
    get_target_property(libraries ${program} LINK_LIBRARIES)
    list(REMOVE_ITEM libraries ${REPRISE_SHARED_FMT})
    target_link_libraries(${program}-static PRIVATE ${libraries})
    target_link_options(${program}-static PRIVATE ${REPRISE_LINK_STATIC} -s)
    add_dependencies(reprise_static_programs ${program}-static)
  endforeach()
endif()

# The .deb. A project that has Reprise as a subdirectory has CPack settings of its own.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_PACKAGE_NAME reprise)
  set(CPACK_PACKAGE_CONTACT Reprise)
  set(CPACK_PACKAGE_DESCRIPTION
"When a coding agent's context fills up, its host compacts it, and the agent
forgets its skills, the user's rules and its task. Reprise remembers them,
and puts them into the first model request after the compaction.

Run \"reprise connect\" to set up your agents.")
  # With DESTDIR, the service is written for /usr and not for the staging folder.
  set(CPACK_SET_DESTDIR ON)
  set(CPACK_INSTALL_PREFIX /usr)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
  set(CPACK_REPRISE_BUILD ${PROJECT_BINARY_DIR})
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/postinst)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  # Only a program that links the C++ client needs these.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "libboost-json${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev, libyaml-cpp-dev, libpcre2-dev")
  include(CPack)
endif()
