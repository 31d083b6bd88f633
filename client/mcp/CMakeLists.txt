reprise_library(reprise_mcp server.cpp tools.cpp)
target_link_libraries(reprise_mcp PUBLIC reprise_client PRIVATE fmt::fmt)
