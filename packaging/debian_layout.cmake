# Run by CPack on the staged files. Brings them into line with Debian's policy.
set(usr "${CPACK_TEMPORARY_DIRECTORY}/usr")

file(MAKE_DIRECTORY "${usr}/lib")
file(RENAME "${usr}/share/systemd" "${usr}/lib/systemd")
file(RENAME "${usr}/share/zsh/site-functions" "${usr}/share/zsh/vendor-completions")

file(GLOB pages "${usr}/share/man/man1/*.1")
execute_process(COMMAND gzip --best --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)

configure_file("${CMAKE_CURRENT_LIST_DIR}/lintian-overrides"
               "${usr}/share/lintian/overrides/reprise" COPYONLY)

file(MAKE_DIRECTORY "${usr}/share/doc/reprise")
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/notices.sh" "${CPACK_REPRISE_BUILD}"
                OUTPUT_FILE "${usr}/share/doc/reprise/THIRD-PARTY-NOTICES" COMMAND_ERROR_IS_FATAL ANY)

# Folders were made with the builder's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX "${usr}" COMMAND_ERROR_IS_FATAL ANY)
