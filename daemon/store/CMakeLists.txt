reprise_sources(reprise_daemon
  announcements.cpp backup.cpp claims.cpp compactions.cpp continuations.cpp database.cpp facts.cpp
  gaps.cpp injections.cpp media.cpp pins.cpp removal.cpp schema.cpp sessions.cpp state.cpp
  state_file.cpp texts.cpp threads.cpp tracking.cpp transcripts.cpp usage.cpp withdrawals.cpp)
