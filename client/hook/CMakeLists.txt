reprise_library(reprise_driver
  bookmark_copies.cpp command.cpp connected_daemon.cpp driver.cpp driver_reading.cpp
  findings.cpp hook_input.cpp host_settings.cpp skill_reads.cpp tool_call.cpp session.cpp
  part_order.cpp)
target_link_libraries(reprise_driver PUBLIC reprise_client reprise_config reprise_profiles reprise_transcript
                      PRIVATE reprise_toml)

reprise_program(reprise-hook main.cpp)
target_link_libraries(reprise-hook PRIVATE reprise_adapters)
# It runs before every prompt, and a dynamic program takes twice as long to start.
if(REPRISE_STATIC_HOOK)
  target_link_options(reprise-hook PRIVATE ${REPRISE_LINK_STATIC} $<$<CONFIG:Release>:-s>)
endif()
