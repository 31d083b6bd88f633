# All that only `reprise` runs: the commands, the connectors and the MCP server.
reprise_library(reprise_cli)
target_link_libraries(reprise_cli PUBLIC reprise_recall reprise_config
                      PRIVATE ${REPRISE_YAML} ${REPRISE_MD} Threads::Threads)
reprise_optimize_less(reprise_cli)

add_subdirectory(lib)
add_subdirectory(transcript)
add_subdirectory(setup)
add_subdirectory(hook)
add_subdirectory(recall)
add_subdirectory(audit)
add_subdirectory(connect)
add_subdirectory(hosts)
add_subdirectory(mcp)
add_subdirectory(cli)

install(DIRECTORY nvim/lua nvim/plugin
        DESTINATION ${CMAKE_INSTALL_DATADIR}/nvim/site/pack/reprise/start/reprise)
