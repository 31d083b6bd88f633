reprise_library(reprise_client client.cpp connection.cpp platform.cpp spool.cpp)
add_library(Reprise::client ALIAS reprise_client)
target_link_libraries(reprise_client PUBLIC reprise_proto)
