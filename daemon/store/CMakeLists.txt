reprise_library(reprise_store
  compactions.cpp database.cpp facts.cpp injections.cpp memories.cpp pins.cpp removal.cpp
  schema.cpp sessions.cpp state_file.cpp texts.cpp usage.cpp)
target_link_libraries(reprise_store PUBLIC reprise_session PRIVATE SQLite::SQLite3)
