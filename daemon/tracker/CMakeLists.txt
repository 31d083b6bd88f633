reprise_sources(reprise_daemon calls.cpp named_files.cpp sql_todos.cpp tracker.cpp)
