# A toolchain for arm64 Macs. macos-libraries.sh has filled the folder $REPRISE_CROSS_TOOLS.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_SYSTEM_VERSION 22.4)

set(tools $ENV{REPRISE_CROSS_TOOLS})
set(CMAKE_CXX_COMPILER ${tools}/zig/bin/macos-c++)
set(CMAKE_AR ${tools}/zig/bin/macos-ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${tools}/zig/bin/macos-ranlib CACHE FILEPATH "")
# CMake insists on one, though only installing would run it.
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
set(ENV{PATH} "$ENV{PATH}:${tools}/zig/bin")  # For sw_vers.

set(CMAKE_FIND_ROOT_PATH ${tools}/macos)
set(CMAKE_PREFIX_PATH ${tools}/macos)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
