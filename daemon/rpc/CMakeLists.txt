reprise_sources(reprise_daemon
  checks.cpp line.cpp masking.cpp scratch.cpp service.cpp session_queries.cpp skill_queries.cpp spool_reader.cpp
  upgrade.cpp)
