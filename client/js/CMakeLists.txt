# The OpenCode plugin and the client that it uses become one file, which `reprise` carries inside
# itself. So `reprise connect` needs no data folder, in the build tree or anywhere else.
find_program(ESBUILD esbuild REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.js opencode/*.js)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/opencode-plugin.js)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/plugin_source.cpp)
add_custom_command(OUTPUT ${embedded} BYPRODUCTS ${bundle}
  COMMAND ${ESBUILD} opencode/plugin.js --bundle --format=esm --platform=node --log-level=warning
          --outfile=${bundle}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${bundle} -DOUTPUT=${embedded} -P embed_plugin.cmake
  DEPENDS ${sources} embed_plugin.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)

reprise_library(reprise_plugin ${embedded})
target_compile_options(reprise_plugin PRIVATE -Wno-overlength-strings)
