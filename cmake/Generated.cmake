# Sources made from the tree, so that adding a file is all it takes to add a reader, rule, command or page.

# Writes only what changed, which spares a rebuild.
function(write_generated name content)
  file(CONFIGURE OUTPUT "${GENERATED}/${name}" CONTENT "@content@" @ONLY)
endfunction()

# registry/FOLDER.inc has ENTRY(name) for each FOLDER/name.c.
foreach(folder model/relations load/readers load/results load/logs sim/steps rules/families cli/commands)
  file(GLOB members CONFIGURE_DEPENDS "analyzer/${folder}/*.c")
  set(entries "")
  foreach(member IN LISTS members)
    get_filename_component(name "${member}" NAME_WE)
    string(APPEND entries "ENTRY(${name})\n")
  endforeach()
  get_filename_component(registry "${folder}" NAME)
  write_generated("registry/${registry}.inc" "${entries}")
endforeach()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" formats/base/behaviours/*.def)
list(TRANSFORM areas REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${areas})
write_generated(registry/behaviours.inc "${includes}")

# registry/NAME.inc has TEXT("file name", "contents") for each file.
function(embed_texts name)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(path IN LISTS files)
    file(READ "${path}" text)
    string(REGEX REPLACE "([\\\\\"?])" "\\\\\\1" text "${text}")
    string(REPLACE "\n" "\\n\"\n\"" text "${text}")
    get_filename_component(file_name "${path}" NAME_WE)
    string(APPEND entries "TEXT(\"${file_name}\", \"${text}\")\n")
  endforeach()
  write_generated("registry/${name}.inc" "${entries}")
endfunction()
embed_texts(rule_pages docs/rules/*.md)
embed_texts(stylesheet analyzer/report/html/*.css)
embed_texts(case_schema analyzer/report/*.sql)

# formats/backup/NAME.proto is included as "formats/backup/NAME.pb-c.h".
find_program(PROTOC_C protoc-c REQUIRED)
file(GLOB protos CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" formats/backup/*.proto)
set(protobuf_sources "")
foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" ".pb-c" stem "${GENERATED}/${proto}")
  add_custom_command(
    OUTPUT "${stem}.c" "${stem}.h"
    COMMAND "${PROTOC_C}" "--c_out=${GENERATED}" "${proto}"
    DEPENDS ${protos}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  list(APPEND protobuf_sources "${stem}.c")
endforeach()
if(protobuf_sources)
  add_library(protobuf_schema STATIC ${protobuf_sources})
  target_compile_options(protobuf_schema PRIVATE -w)
  target_link_libraries(protobuf_schema PUBLIC dependencies)
else()
  add_library(protobuf_schema INTERFACE)
endif()
