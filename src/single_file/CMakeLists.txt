# The target `single_file` writes the core to single-file/bulletweave.c and bulletweave.h.

find_program(BW_PYTHON NAMES python3 python)
mark_as_advanced(BW_PYTHON)
if(NOT BW_PYTHON)
    message(STATUS "bulletweave: leaving out the target single_file, which needs Python (python3)")
    return()
endif()

add_custom_target(single_file
    COMMAND "${BW_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/amalgamate" --cglm "${BW_CGLM_HEADERS}"
            --output "${PROJECT_BINARY_DIR}/single-file"
            --sources "$<FILTER:$<TARGET_PROPERTY:bulletweave,SOURCES>,INCLUDE,\\.c$>"
            --kernels "$<TARGET_PROPERTY:bulletweave_scalar,SOURCES>"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND_EXPAND_LISTS VERBATIM
    COMMENT "Writing ${PROJECT_BINARY_DIR}/single-file/bulletweave.c and bulletweave.h")
