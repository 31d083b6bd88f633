if(APPLE)
  set(system macos)
else()
  set(system linux)
endif()
if(APPLE OR REPRISE_PORTABLE)
  set(events portable)
else()
  set(events linux)
endif()

reprise_library(reprise_base
  os/clock.cpp os/file.cpp os/file_lock.cpp os/filter.cpp os/line_file.cpp os/listener.cpp
  os/environment.cpp os/process.cpp os/screen.cpp os/signals.cpp os/socket.cpp os/stdio.cpp
  os/systemd.cpp os/terminal.cpp os/${system}/ancestry.cpp
  os/${system}/platform.cpp os/${events}/file_watcher.cpp os/${events}/timer.cpp
  text/digest.cpp text/excerpts.cpp text/failure_lines.cpp text/figures.cpp text/format.cpp text/lines.cpp
  text/escapes.cpp text/names.cpp text/quote.cpp text/shell.cpp text/steps.cpp text/step_files.cpp text/tokens.cpp text/utf8.cpp
  secrets/credentials.cpp secrets/mask.cpp)
target_link_libraries(reprise_base PRIVATE
  $<BUILD_INTERFACE:${REPRISE_PCRE2}> $<INSTALL_INTERFACE:pcre2-8>)
target_include_directories(reprise_base SYSTEM PRIVATE ${REPRISE_PCRE2_HEADERS})
set_source_files_properties(text/format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            SKIP_PRECOMPILE_HEADERS ON)
# Their loops go over every byte of every skill.
set_source_files_properties(text/digest.cpp text/lines.cpp text/tokens.cpp text/utf8.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
reprise_export(reprise_base base)

# Apart, so that the hook and the client library do without Unicode's tables.
reprise_library(reprise_folding text/folding.cpp)
target_link_libraries(reprise_folding PUBLIC reprise_base PRIVATE ${REPRISE_UTF8PROC})
target_include_directories(reprise_folding SYSTEM PRIVATE ${REPRISE_UTF8PROC_HEADERS})
set_source_files_properties(text/folding.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
