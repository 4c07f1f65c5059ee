# The system libraries, as the one target `dependencies`.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(modules libarchive libzstd libprotobuf-c sqlite3 libcrypto zlib liblzma liblz4 snappy yaml-0.1)
if(NOT BRLINT_STATIC)
  list(APPEND modules libcurl expat)
  add_compile_definitions(BRLINT_WITH_S3)
endif()
pkg_check_modules(SYSTEM REQUIRED IMPORTED_TARGET ${modules})

add_library(dependencies INTERFACE)
target_link_libraries(dependencies INTERFACE PkgConfig::SYSTEM Threads::Threads m)
