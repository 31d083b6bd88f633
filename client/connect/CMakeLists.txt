reprise_library(reprise_connect connectors.cpp edit.cpp lectic.cpp opencode.cpp yaml_list.cpp)
target_link_libraries(reprise_connect PUBLIC reprise_client
  PRIVATE reprise_config reprise_plugin ${REPRISE_YAML})
