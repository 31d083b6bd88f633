# Tests of the installed product. They are not under hosts/offline, whose namespace has only one
# user. Each puts `reprise connect` under it instead.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.test.js)
foreach(script IN LISTS scripts)
  string(REPLACE ".test.js" "" name install/${script})
  add_test(NAME ${name} COMMAND node --test --test-reporter=spec ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    LABELS install TIMEOUT 1200
    ENVIRONMENT "REPRISE_BUILD=${PROJECT_BINARY_DIR};REPRISE_DYNAMIC_HOOK=${dynamic_hook}")
endforeach()
