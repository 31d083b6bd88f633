cmake_minimum_required(VERSION 3.22)
project(Reprise VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "daemon that restores coding agents' skills after compaction")

option(REPRISE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(REPRISE_WERROR "Treat warnings in the product's source as errors" OFF)
option(REPRISE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)

# Debian has the static libraries that a static reprise-hook needs. Elsewhere it may be dynamic.
find_library(REPRISE_STATIC_JSON libboost_json.a)
find_library(REPRISE_STATIC_YAML libyaml-cpp.a)
find_library(REPRISE_STATIC_LIBC libc.a)
if(REPRISE_STATIC_JSON AND REPRISE_STATIC_YAML AND REPRISE_STATIC_LIBC AND NOT REPRISE_SANITIZE)
  set(REPRISE_STATIC_HOOK ON)
  set(Boost_USE_STATIC_LIBS ON)
endif()

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(SQLite3 3.40 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(yaml-cpp 0.7 REQUIRED)
if(TARGET yaml-cpp::yaml-cpp)  # Since 0.8.
  set(REPRISE_YAML_TARGET yaml-cpp::yaml-cpp)
else()
  set(REPRISE_YAML_TARGET yaml-cpp)
endif()
if(REPRISE_STATIC_HOOK)
  set(REPRISE_YAML ${REPRISE_STATIC_YAML})
else()
  set(REPRISE_YAML ${REPRISE_YAML_TARGET})
endif()

if(REPRISE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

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

# Debian has no static fmt, so what goes into reprise-hook uses it header-only. The rest links it,
# which compiles faster.
#
# One folder, one library. Headers are included by their path from the top of the tree.
function(reprise_library name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(${name} PUBLIC cxx_std_20)
  reprise_warnings(${name})
endfunction()

# Installs a library for find_package(Reprise), as Reprise::NAME. With HEADERS, those of its folder
# go with it, and keep their paths below include/reprise.
function(reprise_export target name)
  set(includes ${CMAKE_INSTALL_INCLUDEDIR}/reprise)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT RepriseTargets INCLUDES DESTINATION ${includes})
  if("HEADERS" IN_LIST ARGN)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    install(DIRECTORY ./ DESTINATION ${includes}/${folder} FILES_MATCHING PATTERN *.hpp)
  endif()
endfunction()

add_subdirectory(proto)
add_subdirectory(config)
add_subdirectory(daemon)
add_subdirectory(client)
add_subdirectory(systemd)
add_subdirectory(config/packaging)

install(FILES docs/reprise.1 docs/reprise-hook.1 docs/reprised.1
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(REPRISE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
