reprise_library(reprise_client
  client.cpp connection.cpp handoff.cpp lectic_summarizer.cpp platform.cpp spool.cpp subprocess.cpp)
add_library(Reprise::client ALIAS reprise_client)
target_link_libraries(reprise_client PUBLIC reprise_proto
  PRIVATE reprise_text fmt::fmt-header-only ${REPRISE_YAML})
