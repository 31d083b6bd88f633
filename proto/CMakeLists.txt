reprise_library(reprise_proto
  codec.cpp events.cpp framing.cpp globs.cpp json.cpp lock_record.cpp paths.cpp redaction.cpp router.cpp
  user_words.cpp version.cpp)
target_link_libraries(reprise_proto PUBLIC reprise_base Boost::json)
target_compile_definitions(reprise_proto PRIVATE REPRISE_VERSION="${PROJECT_VERSION}")
reprise_export(reprise_proto proto)
