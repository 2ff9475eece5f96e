bw_add_helper(file_test_support SOURCES reading.c USES test_support file OPTIONAL assimp bulletml)
if(NOT TARGET file_test_support)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    string(REPLACE test_ unit_file_ name ${name})
    bw_add_test(${name} SOURCES "${source}" USES file_test_support LABELS unit)
endforeach()

# A locale with a decimal comma, which the machine need not have installed.
find_program(BW_LOCALEDEF localedef)
mark_as_advanced(BW_LOCALEDEF)
if(BW_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT de_DE/LC_NUMERIC COMMAND ${BW_LOCALEDEF} -i de_DE -f ISO-8859-1 ./de_DE)
    target_sources(unit_file_saving PRIVATE de_DE/LC_NUMERIC)
    set_tests_properties(unit_file_saving PROPERTIES ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")
endif()

# Debian's Python modules belong to the system's interpreter.
find_program(BW_SYSTEM_PYTHON python3 HINTS /usr/bin)
mark_as_advanced(BW_SYSTEM_PYTHON)
if(BW_SYSTEM_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    bw_add_program(list_keys SOURCES list_keys.c USES file)
    add_test(NAME unit_file_schema COMMAND ${BW_SYSTEM_PYTHON}
             "${CMAKE_CURRENT_SOURCE_DIR}/test_schema.py" $<TARGET_FILE:list_keys>)
    set_tests_properties(unit_file_schema PROPERTIES LABELS unit SKIP_RETURN_CODE 77)
endif()
