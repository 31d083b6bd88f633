reprise_library(reprise_daemon)
target_link_libraries(reprise_daemon PUBLIC reprise_config reprise_folding reprise_profiles reprise_rules reprise_server
                      PRIVATE ${REPRISE_SQLITE} ${REPRISE_LIBYAML} ${REPRISE_STEMMER} Threads::Threads)
foreach(folder background skills session tracker store replay rpc server)
  add_subdirectory(${folder})
endforeach()

reprise_program(reprised main.cpp)
# A hook waits for it to start, and loading the shared C++ libraries takes 3 ms.
if(REPRISE_STATIC_HOOK)
  target_link_options(reprised PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
else()
  target_link_libraries(reprised PRIVATE ${REPRISE_SHARED_FMT})
endif()
target_link_libraries(reprised PRIVATE reprise_daemon)
reprise_optimize_less(reprised)
