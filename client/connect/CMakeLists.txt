reprise_library(reprise_connect
  claude_code.cpp codex.cpp connectors.cpp edit.cpp gemini_cli.cpp json_hooks.cpp json_text.cpp
  lectic.cpp opencode.cpp yaml_list.cpp)
target_link_libraries(reprise_connect PUBLIC reprise_client
  PRIVATE reprise_adapters reprise_config reprise_plugin ${REPRISE_YAML})
