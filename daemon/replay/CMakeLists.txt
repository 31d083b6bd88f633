reprise_sources(reprise_daemon
  attempts.cpp branches.cpp epochs.cpp ledger.cpp live_settings.cpp loads.cpp moves.cpp
  observed_loads.cpp observed_reads.cpp outbox.cpp pin_files.cpp pins.cpp refusals.cpp
  repository.cpp retention.cpp turns.cpp workspace.cpp)
