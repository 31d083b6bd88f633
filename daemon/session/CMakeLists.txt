reprise_library(reprise_session
  catalog_text.cpp checkpoint.cpp compaction_policy.cpp host_profile.cpp host_restores.cpp
  markup.cpp memory.cpp parts.cpp payload.cpp planner.cpp session.cpp task.cpp)
target_link_libraries(reprise_session PUBLIC reprise_skills)
