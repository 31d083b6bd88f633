reprise_sources(reprise_daemon
  attempts.cpp branches.cpp claims.cpp continuations.cpp epochs.cpp eraser.cpp event_batch.cpp event_stream.cpp holds.cpp ledger.cpp
  live_settings.cpp loads.cpp observed_loads.cpp observed_reads.cpp offers.cpp outbox.cpp
  pin_files.cpp pins.cpp places.cpp refusals.cpp retention.cpp activity.cpp turns.cpp
  admission.cpp transcripts.cpp withdrawals.cpp workspace.cpp)
