reprise_library(reprise_transcript cursor.cpp files.cpp reader.cpp rows.cpp)
target_link_libraries(reprise_transcript PUBLIC reprise_proto)
