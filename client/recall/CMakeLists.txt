reprise_library(reprise_recall around.cpp entry.cpp host_database.cpp past_sessions.cpp query.cpp
  reader.cpp recall.cpp report.cpp)
target_link_libraries(reprise_recall PUBLIC reprise_adapters reprise_config reprise_folding
                      PRIVATE ${REPRISE_SQLITE})
