foreach(name reader language runner snapshot)
    bw_add_test(unit_bulletml_${name} SOURCES test_${name}.c arcade.c USES bulletml LABELS unit)
endforeach()
if(TARGET unit_bulletml_reader AND BW_HAS_ICONV)
    target_compile_definitions(unit_bulletml_reader PRIVATE BW_HAS_ICONV)
endif()
bw_add_test(unit_bulletml_attack_file SOURCES test_attack_file.c arcade.c USES bulletml file
            LABELS unit)

find_package(Python3 QUIET)
if(TARGET bw AND TARGET bulletweave::bulletml AND Python3_FOUND AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME unit_bulletml_command COMMAND Python3::Interpreter
             "${CMAKE_CURRENT_SOURCE_DIR}/test_command.py" $<TARGET_FILE:bw>)
    set_tests_properties(unit_bulletml_command PROPERTIES LABELS unit)
endif()
