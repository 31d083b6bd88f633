# Apart from the rest, so that Asio compiles beside it.
reprise_library(reprise_server connection_limits.cpp lock.cpp server.cpp)
target_link_libraries(reprise_server PUBLIC reprise_proto PRIVATE Boost::headers Threads::Threads)
