include(GNUInstallDirs)

configure_file(lifed.1.in lifed.1 @ONLY)

install(TARGETS lifed)
install(FILES lifed.service DESTINATION lib/systemd/system)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lifed.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES lifed.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME lifed)
install(FILES lifed.conf ../README.md ../CHANGELOG.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ../docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The lifed project")
set(CPACK_PACKAGE_DESCRIPTION "A daemon that steps cellular automata exactly, stores them, and serves
them over TCP and to a browser.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
