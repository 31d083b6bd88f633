cmake_minimum_required(VERSION 3.22)
project(Reprise VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "daemon that restores coding agents' skills after compaction")

option(REPRISE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(REPRISE_WERROR "Treat warnings in the product's source as errors" OFF)
option(REPRISE_WHOLE_LIBRARIES "With the tests too, compile each library as one file" OFF)
option(REPRISE_PORTABLE "On Linux too, use the timers and file watches that macOS does" OFF)
option(REPRISE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(REPRISE_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Higher levels take half as long again to compile, for programs whose time goes to system calls.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)  # Each library is compiled as one file.
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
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
if(REPRISE_STATIC_JSON AND REPRISE_STATIC_YAML AND REPRISE_STATIC_LIBC AND NOT REPRISE_SANITIZE
   AND NOT REPRISE_SANITIZE_THREADS)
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

find_library(REPRISE_LIBYAML NAMES libyaml.a yaml REQUIRED)
find_library(REPRISE_PCRE2 NAMES libpcre2-8.a pcre2-8 REQUIRED)
find_path(REPRISE_PCRE2_HEADERS pcre2.h REQUIRED)
find_library(REPRISE_UTF8PROC NAMES libutf8proc.a utf8proc REQUIRED)
find_path(REPRISE_UTF8PROC_HEADERS utf8proc.h REQUIRED)
find_library(REPRISE_SHARED_MD md REQUIRED)
find_library(REPRISE_SHARED_STEMMER stemmer REQUIRED)
# The static programs of the packages link these by name, for which the linker takes the archive.
set(is_static $<BOOL:$<TARGET_PROPERTY:REPRISE_STATIC>>)
set(REPRISE_MD $<IF:${is_static},md,${REPRISE_SHARED_MD}>)
set(REPRISE_SQLITE $<IF:${is_static},sqlite3,SQLite::SQLite3>)
set(REPRISE_STEMMER $<IF:${is_static},stemmer,${REPRISE_SHARED_STEMMER}>)

if(REPRISE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
elseif(REPRISE_SANITIZE_THREADS)
  # It does not follow the fences in Asio's queue, which only the answering thread uses.
  add_compile_options(-fsanitize=thread $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  add_link_options(-fsanitize=thread)
endif()

include(packaging/targets.cmake)

add_subdirectory(base)
add_subdirectory(proto)
add_subdirectory(config)
add_subdirectory(client)
add_subdirectory(daemon)
add_subdirectory(systemd)
add_subdirectory(packaging)

install(FILES docs/reprise.1 docs/reprise-hook.1 docs/reprised.1
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(REPRISE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
