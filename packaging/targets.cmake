# How the project's libraries and programs are built.

# Designated initializers leave optional members out on purpose.
function(reprise_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                         -Wno-missing-field-initializers $<$<BOOL:${REPRISE_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # It fires on correct uses of std::string there (GCC bug 105329).
    target_compile_options(${target} PRIVATE -Wno-restrict)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # libstdc++ 12's stable_sort calls a function that it has itself deprecated.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
endfunction()

# Named first, it takes the place of base/text/format.cpp. As a file, it changes no compiler flag.
set(REPRISE_SHARED_FMT $<TARGET_FILE:fmt::fmt>)

# For a static program. Its start-up code registers the unwind tables, which libgcc then sorts at the
# first exception, for 2 ms. --wrap leaves those weak calls out, so it uses the linker's sorted table.
set(REPRISE_LINK_STATIC -static
  LINKER:--gc-sections,--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)

add_library(reprise_basics INTERFACE)
target_include_directories(reprise_basics INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(reprise_basics INTERFACE Boost::json)
target_include_directories(reprise_basics SYSTEM INTERFACE
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
# So that the linker can leave out of a program what it does not call.
target_compile_options(reprise_basics INTERFACE -ffunction-sections -fdata-sections)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(reprise_precompiled OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(reprise_precompiled PRIVATE reprise_basics)
target_precompile_headers(reprise_precompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp)
reprise_warnings(reprise_precompiled)

function(reprise_target target)
  target_link_libraries(${target} PUBLIC $<BUILD_INTERFACE:reprise_basics>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_precompile_headers(${target} REUSE_FROM reprise_precompiled)
  reprise_warnings(${target})
endfunction()

# Headers are included by their path from the top of the tree.
function(reprise_library name)
  add_library(${name} STATIC)
  reprise_target(${name})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  reprise_sources(${name} ${ARGN})
endfunction()

# Adds a folder's files to a library. A build with tests is edited, so it compiles each folder as one
# file. Any other compiles the whole library as one, which instantiates each template only once.
function(reprise_sources library)
  set(group all)
  if(REPRISE_TESTS AND NOT REPRISE_WHOLE_LIBRARIES)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME group)
  endif()
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    target_sources(${library} PRIVATE ${file})
    set_property(SOURCE ${file} TARGET_DIRECTORY ${library} PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()

function(reprise_program name)
  add_executable(${name} ${ARGN})
  reprise_target(${name})
  install(TARGETS ${name})
endfunction()

# For code whose speed nobody waits for.
function(reprise_optimize_less target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
endfunction()

# Installs a library for find_package(Reprise), as Reprise::NAME. install_headers.cmake has the rest.
function(reprise_export target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT RepriseTargets
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/reprise)
endfunction()
