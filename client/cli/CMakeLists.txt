reprise_sources(reprise_cli
  commands.cpp connect.cpp connect_view.cpp diagnosis.cpp doctor.cpp format.cpp history_view.cpp
  host_choice.cpp catch_up.cpp continue.cpp forget.cpp progress.cpp questions.cpp recall.cpp work_choice.cpp
  pins.cpp pins_view.cpp session_choice.cpp session_names.cpp session_views.cpp skills_view.cpp
  statusline.cpp terminal.cpp usage.cpp watch.cpp)

reprise_program(reprise main.cpp)
target_link_libraries(reprise PRIVATE ${REPRISE_SHARED_FMT} reprise_cli CLI11::CLI11)
reprise_optimize_less(reprise)

get_property(hosts GLOBAL PROPERTY REPRISE_HOSTS)
list(JOIN hosts " " hosts)
function(install_completion shell folder name)
  configure_file(completions/reprise.${shell} reprise.${shell} @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/reprise.${shell} RENAME ${name}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()
install_completion(bash bash-completion/completions reprise)
install_completion(zsh zsh/site-functions _reprise)
install_completion(fish fish/vendor_completions.d reprise.fish)
