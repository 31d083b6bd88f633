reprise_sources(reprise_daemon
  announcement.cpp
  catalog_text.cpp check.cpp checkpoint.cpp compaction_policy.cpp guidance.cpp user_messages.cpp host_restores.cpp
  losses.cpp markup.cpp offer.cpp parts.cpp payload.cpp pin.cpp planner.cpp reconcile.cpp rewind.cpp
  session.cpp task.cpp task_text.cpp transitions.cpp withdrawal.cpp words.cpp words_text.cpp
  work.cpp)
