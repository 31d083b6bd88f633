find_library(STEMMER stemmer REQUIRED)

reprise_library(reprise_skills
  catalog.cpp claude_plugins.cpp front_matter.cpp library.cpp matcher.cpp roots.cpp scan.cpp
  skill_file.cpp skill_folder.cpp terms.cpp yaml_fields.cpp)
target_link_libraries(reprise_skills PUBLIC reprise_config PRIVATE ${REPRISE_YAML} ${STEMMER})
