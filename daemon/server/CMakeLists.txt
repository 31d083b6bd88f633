reprise_library(reprise_server
  crowd.cpp file_watcher.cpp listener.cpp lock.cpp server.cpp systemd.cpp)
target_link_libraries(reprise_server PUBLIC reprise_proto PRIVATE Boost::headers fmt::fmt Threads::Threads)
