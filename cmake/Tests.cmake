# Tests are found by name: tests/unit/**/test_*.c, tests/cli/test_*.py, tests/fuzz/fuzz_*.c and tests/tools/*.c.

function(add_programs pattern)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${pattern}")
  set(names "")
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE ${ARGN})
    list(APPEND names ${name})
  endforeach()
  set(programs ${names} PARENT_SCOPE)
endfunction()

if(BRLINT_FUZZ)
  add_programs(tests/fuzz/fuzz_*.c analyzer_cli -fsanitize=fuzzer)
  return()
endif()

pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET cmocka json-c)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB support_sources CONFIGURE_DEPENDS tests/support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC analyzer_cli PkgConfig::TESTING)

# Helper programs that the command-line tests run.
add_programs(tests/tools/*.c analyzer_cli)

# Compiled here too, so that they keep building and the linters see them.
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.c)
if(fuzz_sources)
  add_library(fuzz_targets OBJECT ${fuzz_sources})
  target_link_libraries(fuzz_targets PRIVATE analyzer_cli)
endif()

add_programs(tests/unit/test_*.c test_support)
set(tests ${programs})
foreach(name IN LISTS programs)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS tests/cli/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME cli_${name} COMMAND Python3::Interpreter -B -m unittest ${name}
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests/cli")
  list(APPEND tests cli_${name})
endforeach()

if(tests)
  set_tests_properties(${tests} PROPERTIES TIMEOUT 1200
    ENVIRONMENT "BRLINT_BUILD=${PROJECT_BINARY_DIR};BRLINT_SANITIZE=${BRLINT_SANITIZE}")
endif()
