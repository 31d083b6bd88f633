reprise_library(reprise_session
  catalog_text.cpp host_profile.cpp markup.cpp memory.cpp payload.cpp planner.cpp session.cpp
  tokens.cpp)
target_link_libraries(reprise_session PUBLIC reprise_skills)
