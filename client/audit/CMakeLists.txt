reprise_sources(reprise_cli audit.cpp)
