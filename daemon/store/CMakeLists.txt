reprise_sources(reprise_daemon
  announcements.cpp
  claims.cpp compactions.cpp continuations.cpp database.cpp facts.cpp injections.cpp pins.cpp
  removal.cpp schema.cpp sessions.cpp state.cpp state_file.cpp texts.cpp threads.cpp tracking.cpp usage.cpp)
