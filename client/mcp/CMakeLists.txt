reprise_sources(reprise_cli server.cpp tools.cpp)
