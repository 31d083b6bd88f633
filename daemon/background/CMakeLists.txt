reprise_sources(reprise_daemon jobs.cpp workers.cpp)
