reprise_library(reprise_skills
  catalog.cpp claude_plugins.cpp front_matter.cpp library.cpp roots.cpp scan.cpp skill_file.cpp
  skill_folder.cpp)
# yaml-cpp's target got its namespace in 0.8.
target_link_libraries(reprise_skills PUBLIC reprise_config
  PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
