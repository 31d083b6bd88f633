set(units ${CMAKE_INSTALL_DATADIR}/systemd/user)
install(FILES reprise.socket DESTINATION ${units})

configure_file(install_service.cmake.in install_service.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_service.cmake)
