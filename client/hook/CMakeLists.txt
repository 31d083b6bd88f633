reprise_library(reprise_adapters lectic.cpp lectic_conversation.cpp stdio.cpp)
target_link_libraries(reprise_adapters PUBLIC reprise_client PRIVATE fmt::fmt-header-only)

add_executable(reprise-hook main.cpp)
target_link_libraries(reprise-hook PRIVATE reprise_adapters)
reprise_warnings(reprise-hook)
# It runs before every prompt, and a dynamic program takes twice as long to start.
if(REPRISE_STATIC_HOOK)
  target_link_options(reprise-hook PRIVATE -static -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
endif()
install(TARGETS reprise-hook)
