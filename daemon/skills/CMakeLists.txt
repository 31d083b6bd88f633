reprise_sources(reprise_daemon
  catalog.cpp front_matter.cpp library.cpp matcher.cpp output_lines.cpp roots.cpp scan.cpp
  skill_file.cpp skill_folder.cpp terms.cpp yaml_fields.cpp)
