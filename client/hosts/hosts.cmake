# Builds the hosts' folders so that each program links only what it needs.
#
#   profile*.cpp       reprise_profiles     all three programs
#   connect*.cpp       reprise_cli          reprise
#   record.cpp         reprise_recall       reprise
#   plugin/plugin.js   reprise_cli          bundled with what it imports, as plugin_source()
#   other *.cpp        reprise_adapters     reprise-hook
find_program(ESBUILD esbuild REQUIRED)

reprise_library(reprise_profiles ${PROJECT_SOURCE_DIR}/config/host_profile.cpp)
target_link_libraries(reprise_profiles PUBLIC reprise_proto)

reprise_library(reprise_adapters)
target_link_libraries(reprise_adapters PUBLIC reprise_hook)

# `reprise` carries a plugin inside itself, so `reprise connect` needs no data folder.
function(reprise_bundle_plugin host namespace format)
  # A fork's plugin imports that of the host it comes from.
  file(GLOB sources CONFIGURE_DEPENDS */plugin/*.js ../js/*.js ../plugin/*.js)
  set(bundle ${CMAKE_CURRENT_BINARY_DIR}/${host}-plugin.js)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/${host}-plugin.cpp)
  add_custom_command(OUTPUT ${embedded} BYPRODUCTS ${bundle}
    COMMAND ${ESBUILD} ${host}/plugin/plugin.js --bundle --format=${format} --platform=node
            --log-level=warning --outfile=${bundle}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${bundle} -DOUTPUT=${embedded} -DNAMESPACE=${namespace}
            -P embed_plugin.cmake
    DEPENDS ${sources} embed_plugin.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  add_library(reprise_${namespace}_plugin STATIC ${embedded})
  target_link_libraries(reprise_cli PRIVATE reprise_${namespace}_plugin)
endfunction()

# With COMMONJS, its plugin is bundled as that, and not as an ES module.
function(reprise_host host)
  cmake_parse_arguments(arg COMMONJS "" "" ${ARGN})
  string(MAKE_C_IDENTIFIER ${host} namespace)
  file(GLOB adapter CONFIGURE_DEPENDS ${host}/*.cpp)
  file(GLOB profile ${host}/profile*.cpp)
  file(GLOB connector ${host}/connect*.cpp)
  file(GLOB record ${host}/record.cpp)
  list(REMOVE_ITEM adapter ${profile} ${connector} ${record})

  reprise_sources(reprise_profiles ${profile})
  reprise_sources(reprise_cli ${connector})
  set_property(GLOBAL APPEND PROPERTY REPRISE_HOSTS ${host})
  if(record)
    reprise_sources(reprise_recall ${record})
    set_property(GLOBAL APPEND PROPERTY REPRISE_HOSTS_WITH_RECORDS ${host})
  endif()
  if(adapter)
    target_sources(reprise_adapters PRIVATE ${adapter})
    # Each is compiled by itself, so that an edit to one adapter rebuilds only that one.
    set_source_files_properties(${adapter} PROPERTIES UNITY_GROUP ${namespace})
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${host}/adapter.cpp)
    set_property(GLOBAL APPEND PROPERTY REPRISE_HOSTS_WITH_ADAPTERS ${host})
  endif()
  if(arg_COMMONJS)
    reprise_bundle_plugin(${host} ${namespace} cjs)
  elseif(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${host}/plugin)
    reprise_bundle_plugin(${host} ${namespace} esm)
  endif()
endfunction()

# Writes all_profiles(), all_adapters() and their like, for the hosts in a global property.
function(reprise_list_hosts library part type header property)
  get_property(hosts GLOBAL PROPERTY ${property})
  foreach(host IN LISTS hosts)
    string(MAKE_C_IDENTIFIER ${host} namespace)
    string(APPEND includes "#include \"client/hosts/${host}/host.hpp\"\n")
    string(APPEND entries "&hosts::${namespace}::${part}, ")
  endforeach()
  list(LENGTH hosts count)
  configure_file(list.cpp.in all_${part}s.cpp @ONLY)
  reprise_sources(${library} ${CMAKE_CURRENT_BINARY_DIR}/all_${part}s.cpp)
endfunction()

function(reprise_link_hosts)
  reprise_list_hosts(reprise_profiles profile HostProfile config/host_profile.hpp REPRISE_HOSTS)
  reprise_list_hosts(reprise_adapters adapter Adapter client/hook/adapter.hpp
                     REPRISE_HOSTS_WITH_ADAPTERS)
  reprise_list_hosts(reprise_recall format RecordFormat client/transcript/reader.hpp
                     REPRISE_HOSTS_WITH_RECORDS)
  reprise_list_hosts(reprise_cli connector Connector client/connect/connector.hpp REPRISE_HOSTS)
endfunction()
