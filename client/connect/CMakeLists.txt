reprise_sources(reprise_cli edit.cpp json_hooks.cpp json_text.cpp mcp_entry.cpp plugin_file.cpp
                program.cpp status_line.cpp yaml_list.cpp)
