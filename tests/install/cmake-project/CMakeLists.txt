# Somebody else's project, which knows only of an installed Reprise.
cmake_minimum_required(VERSION 3.22)
project(Outside LANGUAGES CXX)

find_package(Reprise 0.1 REQUIRED)
add_executable(outside main.cpp)
# All of the archive, so that a dependency which the package forgot fails to link.
target_link_libraries(outside PRIVATE -Wl,--whole-archive Reprise::client -Wl,--no-whole-archive)
