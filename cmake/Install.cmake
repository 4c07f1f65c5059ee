# What `build.sh install` and `build.sh package` lay out.
include(GNUInstallDirs)

set(manuals "${PROJECT_BINARY_DIR}/manual")
add_custom_command(
  OUTPUT "${manuals}/brlint.1" "${manuals}/brlint" "${manuals}/_brlint"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${manuals}"
  COMMAND brlint manual man -o "${manuals}/brlint.1"
  COMMAND brlint manual bash -o "${manuals}/brlint"
  COMMAND brlint manual zsh -o "${manuals}/_brlint"
  DEPENDS brlint)
add_custom_target(manuals ALL DEPENDS "${manuals}/brlint.1")

# Debian's zsh looks in vendor-completions under /usr, and in site-functions elsewhere.
set(zsh_folder site-functions)
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND EXISTS /etc/debian_version)
  set(zsh_folder vendor-completions)
endif()

if(BRLINT_STATIC)
  install(TARGETS brlint DESTINATION .)
  install(FILES README.md LICENSE "${manuals}/brlint.1" DESTINATION .)
  install(DIRECTORY docs DESTINATION .)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME "brlint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
else()
  install(TARGETS brlint)
  install(FILES "${manuals}/brlint.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${manuals}/brlint" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
  install(FILES "${manuals}/_brlint" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/${zsh_folder}")
  install(FILES README.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
  install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
  set(CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Offline analyzer for TiDB's Backup & Restore (BR)")
set(CPACK_PACKAGE_CONTACT "brlint maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Reads backups, logs and DDL history, and says what a restore will break.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4 | libcurl4t64")
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
