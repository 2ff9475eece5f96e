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
foreach(check includes objects static shared subdirectory fetch-content
              missing-libraries dependencies single-file saved-members unused-features)
    add_test(NAME package_${check} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-${check}")
    set_tests_properties(package_${check} PROPERTIES LABELS package TIMEOUT 600 SKIP_RETURN_CODE 77
        ENVIRONMENT "BW_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};BW_CGLM=${BW_CGLM_HEADERS}")
endforeach()
# These build the library again, so they start first.
set_tests_properties(package_fetch-content package_shared package_single-file
                     PROPERTIES COST 100 TIMEOUT 1200)
