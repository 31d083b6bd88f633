reprise_sources(reprise_daemon
  calls.cpp check_commands.cpp named_files.cpp questions.cpp script.cpp sql_todos.cpp
  task_news.cpp tracker.cpp verdicts.cpp)
