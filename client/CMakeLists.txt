add_subdirectory(lib)
add_subdirectory(js)
add_subdirectory(cli)
