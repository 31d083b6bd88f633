reprise_library(reprise_adapters
  claude_code.cpp codex.cpp findings.cpp gemini_cli.cpp hook_input.cpp hook_session.cpp
  host_settings.cpp lectic.cpp lectic_contract.cpp lectic_conversation.cpp skill_reads.cpp stdio.cpp
  tool_activity.cpp transcript.cpp)
target_link_libraries(reprise_adapters PUBLIC reprise_client PRIVATE reprise_text fmt::fmt-header-only)
# Its headers alone, as Debian has no static toml++ either.
target_include_directories(reprise_adapters SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

add_executable(reprise-hook main.cpp)
target_link_libraries(reprise-hook PRIVATE reprise_adapters)
reprise_warnings(reprise-hook)
# It runs before every prompt, and a dynamic program takes twice as long to start.
if(REPRISE_STATIC_HOOK)
  target_link_options(reprise-hook PRIVATE -static -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
endif()
install(TARGETS reprise-hook)
