reprise_sources(reprise_daemon
  catalog_text.cpp checkpoint.cpp compaction_policy.cpp host_restores.cpp markup.cpp offer.cpp
  parts.cpp
  payload.cpp planner.cpp reconcile.cpp rewind.cpp session.cpp task.cpp transitions.cpp work.cpp)
