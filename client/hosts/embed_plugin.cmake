# Writes the JavaScript file INPUT as the C++ file OUTPUT, for the host in NAMESPACE.
file(READ ${INPUT} source)
file(WRITE ${OUTPUT} "#include <string_view>
namespace reprise::hosts::${NAMESPACE} {
std::string_view plugin_source() { return R\"plugin(${source})plugin\"; }
}
")
