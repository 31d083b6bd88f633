# Writes the JavaScript file INPUT as the C++ file OUTPUT.
file(READ ${INPUT} source)
file(WRITE ${OUTPUT} "#include \"client/js/plugin_source.hpp\"

std::string_view reprise::opencode_plugin_source() { return R\"plugin(${source})plugin\"; }
")
