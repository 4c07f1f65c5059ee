# The system libraries, as the one target `dependencies`.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(modules libarchive libzstd libprotobuf-c sqlite3 libcrypto zlib liblzma liblz4 snappy yaml-0.1)
add_library(dependencies INTERFACE)
if(BRLINT_STATIC)
  # No libcurl, and so no S3: its Kerberos libraries come only as shared objects.
  pkg_check_modules(SYSTEM REQUIRED ${modules} nettle libacl)
  add_compile_definitions(BRLINT_STATIC)
  target_include_directories(dependencies SYSTEM INTERFACE ${SYSTEM_INCLUDE_DIRS})
  target_link_libraries(dependencies INTERFACE ${SYSTEM_LDFLAGS} bz2 stdc++ dl)
  target_link_options(dependencies INTERFACE -static LINKER:--wrap=nl_langinfo LINKER:--undefined=__wrap_nl_langinfo)
else()
  pkg_check_modules(SYSTEM REQUIRED IMPORTED_TARGET ${modules} expat)
  pkg_check_modules(CURL REQUIRED libcurl) # only its headers: it is loaded at run time
  target_include_directories(dependencies SYSTEM INTERFACE ${CURL_INCLUDE_DIRS})
  add_compile_definitions(BRLINT_WITH_S3)
  target_link_libraries(dependencies INTERFACE PkgConfig::SYSTEM ${CMAKE_DL_LIBS})
endif()
target_link_libraries(dependencies INTERFACE Threads::Threads m)
