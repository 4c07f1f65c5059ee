cmake_minimum_required(VERSION 3.18)
project(brlint VERSION 0.1.0 LANGUAGES C)

option(BRLINT_STATIC "Link one static binary, without S3" OFF)
option(BRLINT_TESTS "Build the tests" OFF)
option(BRLINT_FUZZ "Build the libFuzzer targets (clang only)" OFF)
option(BRLINT_STRICT "Treat warnings as errors" OFF)
set(BRLINT_SANITIZE "" CACHE STRING "Value for -fsanitize")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# Assertions guard only our own invariants, and stay on.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_DEBUG "-O1 -g1")

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 BRLINT_VERSION="${PROJECT_VERSION}")
add_compile_options(
  -Wall -Wextra -Wconversion $<IF:$<C_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow> -Wformat=2 -Wundef -Wvla -Wstrict-prototypes -Wmissing-prototypes
  -Wno-missing-field-initializers -Wno-format-zero-length $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
  -fstack-protector-strong "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/="
  $<$<BOOL:${BRLINT_STRICT}>:-Werror>)
if(BRLINT_SANITIZE)
  add_compile_options(-fsanitize=${BRLINT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BRLINT_SANITIZE})
endif()
if(BRLINT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

set(GENERATED "${PROJECT_BINARY_DIR}/generated")
include_directories("${PROJECT_SOURCE_DIR}" "${GENERATED}")

include(cmake/Libraries.cmake)
include(cmake/Generated.cmake)
include(cmake/Gbk.cmake)

# One library a folder, lowest first. tests/cli/test_layout.py holds the includes to this order.
set(LAYERS
  formats/base formats/io formats/text formats/schema formats/backup formats/sst formats/log formats/history
  formats/config analyzer/model analyzer/load analyzer/sim analyzer/rules analyzer/report
  fixtures/writer fixtures/generator analyzer/cli)
set(lower_layers dependencies protobuf_schema)
foreach(layer IN LISTS LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${layer}/*.c")
  list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
  if(BRLINT_STATIC)
    list(FILTER sources EXCLUDE REGEX "/formats/io/s3/")
  endif()
  if(sources)
    string(REPLACE "/" "_" library "${layer}")
    add_library(${library} STATIC ${sources})
    target_link_libraries(${library} PUBLIC ${lower_layers})
    set(lower_layers ${library})
  endif()
endforeach()

add_executable(brlint analyzer/cli/main.c)
target_link_libraries(brlint PRIVATE analyzer_cli)

include(cmake/Install.cmake)

if(BRLINT_TESTS OR BRLINT_FUZZ)
  enable_testing()
  include(cmake/Tests.cmake)
endif()
