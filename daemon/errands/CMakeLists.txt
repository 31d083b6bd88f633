reprise_sources(reprise_daemon errands.cpp workers.cpp)
