reprise_library(reprise_hook connected_daemon.cpp guard.cpp hook_input.cpp off_note.cpp part_order.cpp session.cpp)
target_link_libraries(reprise_hook PUBLIC reprise_client reprise_profiles reprise_rules reprise_setup)

reprise_program(reprise-hook main.cpp)
target_link_libraries(reprise-hook PRIVATE reprise_adapters)
# It runs before every prompt, and a dynamic program takes twice as long to start.
if(REPRISE_STATIC_HOOK)
  target_link_options(reprise-hook PRIVATE ${REPRISE_LINK_STATIC} $<$<CONFIG:Release>:-s>)
endif()
