# Tests of the library as users get it: its headers, its object code and its packages.

if(BW_SANITIZE OR CMAKE_CROSSCOMPILING)
    return()
endif()

# Each public header must compile alone, and twice over, as C11 and as C++17.
set(languages c)
if(CMAKE_CXX_COMPILER_LOADED)
    list(APPEND languages cpp)
endif()
file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/bulletweave/*.h")
set(sources "")
foreach(header IN LISTS headers)
    get_filename_component(name "${header}" NAME_WE)
    set(include "#include <bulletweave/${name}.h>\n")
    foreach(language IN LISTS languages)
        file(CONFIGURE OUTPUT ${name}.${language} CONTENT "${include}${include}")
        list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/${name}.${language}")
    endforeach()
endforeach()
add_library(headers_alone OBJECT EXCLUDE_FROM_ALL ${sources})
bw_link(headers_alone PRIVATE "" "")
if(NOT MSVC)
    target_compile_options(headers_alone PRIVATE -Werror)
endif()
add_test(NAME package_headers
         COMMAND ${CMAKE_COMMAND} --build "${PROJECT_BINARY_DIR}" --target headers_alone)
set_tests_properties(package_headers PROPERTIES LABELS package RUN_SERIAL ON)

if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT BW_INSTALL)
    return()
endif()

bw_add_example(package_hash SOURCES parent/hash.c)

# Usage: add_checks(LABEL CONFIGURATIONS CHECK...)
function(add_checks label configurations)
    foreach(check IN LISTS ARGN)
        add_test(NAME package_${check} CONFIGURATIONS ${configurations}
                 COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-${check}")
        set_tests_properties(package_${check} PROPERTIES
            LABELS ${label} TIMEOUT 1200 SKIP_RETURN_CODE 77 ENVIRONMENT
            "BW_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};BW_CGLM=${BW_CGLM_HEADERS}")
    endforeach()
endfunction()

add_checks(package "" includes objects static subdirectory missing-libraries dependencies
           saved-members unused-features)
# Each of these builds the library again, which takes minutes. They run only with `-C Rebuild`.
add_checks(rebuild Rebuild shared fetch-content single-file)
