find_program(BW_PYTHON python3)
mark_as_advanced(BW_PYTHON)
if(NOT TARGET bw OR NOT BW_PYTHON OR CMAKE_CROSSCOMPILING)
    return()
endif()

set(subjects commands trace dodge)
if(TARGET bw_dependency::stb AND TARGET bw_dependency::gif)
    list(APPEND subjects render)
endif()
foreach(subject IN LISTS subjects)
    add_test(NAME unit_cli_${subject}
             COMMAND ${BW_PYTHON} -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${subject}.py")
    set_tests_properties(unit_cli_${subject} PROPERTIES
        LABELS unit TIMEOUT 300 ENVIRONMENT "BW=$<TARGET_FILE:bw>")
endforeach()
