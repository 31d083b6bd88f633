reprise_library(reprise_client
  client.cpp connection.cpp handoff.cpp lectic_summarizer.cpp spool.cpp spooled_events.cpp)
target_link_libraries(reprise_client PUBLIC reprise_proto
  PRIVATE reprise_text $<BUILD_INTERFACE:${REPRISE_YAML}> $<INSTALL_INTERFACE:${REPRISE_YAML_TARGET}>)
reprise_export(reprise_client client)
add_library(Reprise::client ALIAS reprise_client)
