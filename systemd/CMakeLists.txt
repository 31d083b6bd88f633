# The service names the daemon by its full path, so it is written for the prefix at install time.
install(CODE "
  set(bindir \"${CMAKE_INSTALL_BINDIR}\")
  cmake_path(ABSOLUTE_PATH bindir BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
  configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/reprise.service.in\"
                 \"${CMAKE_CURRENT_BINARY_DIR}/reprise.service\" @ONLY)")
install(FILES reprise.socket ${CMAKE_CURRENT_BINARY_DIR}/reprise.service
        DESTINATION ${CMAKE_INSTALL_DATADIR}/systemd/user)
