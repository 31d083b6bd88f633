reprise_library(reprise_cli
  commands.cpp connect.cpp diagnosis.cpp doctor.cpp format.cpp history_view.cpp pins_view.cpp
  screen.cpp session_choice.cpp session_views.cpp skills_view.cpp terminal.cpp watch.cpp)
target_link_libraries(reprise_cli PUBLIC reprise_client PRIVATE reprise_config reprise_connect reprise_mcp)

add_executable(reprise main.cpp)
target_link_libraries(reprise PRIVATE reprise_cli CLI11::CLI11)
reprise_warnings(reprise)
install(TARGETS reprise)
install(FILES completions/reprise.bash RENAME reprise
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completions/reprise.zsh RENAME _reprise
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES completions/reprise.fish
        DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
