add_subdirectory(lib)
add_subdirectory(js)
add_subdirectory(hook)
add_subdirectory(connect)
add_subdirectory(mcp)
add_subdirectory(cli)

install(DIRECTORY nvim/lua nvim/plugin
        DESTINATION ${CMAKE_INSTALL_DATADIR}/nvim/site/pack/reprise/start/reprise)
