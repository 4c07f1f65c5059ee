# The table of formats/text/gbk.c, made from the build machine's iconv.
add_executable(gbk_table cmake/gbk_table.c)
add_custom_command(OUTPUT "${GENERATED}/gbk_table.inc" COMMAND gbk_table "${GENERATED}/gbk_table.inc" DEPENDS gbk_table)
add_custom_target(gbk_table_written DEPENDS "${GENERATED}/gbk_table.inc")
add_dependencies(dependencies gbk_table_written)
