reprise_library(reprise_recall around.cpp entry.cpp query.cpp reader.cpp recall.cpp report.cpp)
target_link_libraries(reprise_recall PUBLIC reprise_adapters PRIVATE ${REPRISE_SQLITE})
