reprise_library(reprise_daemon)
target_link_libraries(reprise_daemon PUBLIC reprise_config reprise_profiles reprise_server
                      PRIVATE ${REPRISE_SQLITE} ${REPRISE_YAML} ${REPRISE_STEMMER} Threads::Threads)
foreach(folder background skills session store replay rpc server)
  add_subdirectory(${folder})
endforeach()

reprise_program(reprised main.cpp)
target_link_libraries(reprised PRIVATE ${REPRISE_SHARED_FMT} reprise_daemon)
reprise_optimize_less(reprised)
