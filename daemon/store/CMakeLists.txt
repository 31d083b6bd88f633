reprise_sources(reprise_daemon
  claims.cpp compactions.cpp database.cpp facts.cpp injections.cpp pins.cpp removal.cpp
  schema.cpp sessions.cpp state.cpp state_file.cpp texts.cpp usage.cpp)
