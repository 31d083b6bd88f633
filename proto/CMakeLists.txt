reprise_library(reprise_proto
  codec.cpp file.cpp framing.cpp json.cpp lock_record.cpp mask.cpp names.cpp paths.cpp router.cpp
  socket.cpp tokens.cpp utf8.cpp version.cpp)
target_link_libraries(reprise_proto PUBLIC Boost::json PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
target_compile_definitions(reprise_proto PRIVATE REPRISE_VERSION="${PROJECT_VERSION}")
reprise_export(reprise_proto proto HEADERS)
