if(NOT UNIX)
    return()
endif()

set(arcade "${PROJECT_SOURCE_DIR}/tests/unit/bulletml")
bw_add_test(property_bulletml USES bulletml libbulletml LABELS property
            SOURCES test_reference.c games.c programs.c reference.cpp "${arcade}/arcade.c")
if(TARGET property_bulletml)
    target_include_directories(property_bulletml PRIVATE "${arcade}")
    set_tests_properties(property_bulletml PROPERTIES
        ENVIRONMENT "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt")
endif()
