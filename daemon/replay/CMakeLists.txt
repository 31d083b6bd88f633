reprise_sources(reprise_daemon
  attempts.cpp epochs.cpp ledger.cpp live_settings.cpp loads.cpp outbox.cpp pin_files.cpp pins.cpp
  refusals.cpp retention.cpp turns.cpp workspace.cpp)
