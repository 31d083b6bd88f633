reprise_library(reprise_rpc
  checks.cpp compaction_handlers.cpp ledger.cpp live_settings.cpp pin_files.cpp pin_handlers.cpp
  query_handlers.cpp replayer.cpp retention.cpp service.cpp session_handlers.cpp
  skill_handlers.cpp spool_reader.cpp succession.cpp sync_handler.cpp workspace.cpp)
target_link_libraries(reprise_rpc PUBLIC reprise_store)
