# Each .c file in unit/ and property/ is a cmocka program of its own. Tests that need more than the
# core and bulletweave::threads lie in a folder with its own CMakeLists.txt.

if(BUILD_SHARED_LIBS)
    message(STATUS "bulletweave: leaving out the tests, which need a static build")
    return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
bw_add_helper(test_support SOURCES ${support_sources} USES cmocka OPTIONAL threads)

if(TARGET test_support)
    target_compile_definitions(test_support PUBLIC
        "BW_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" ${BW_SIMD_DEFINITIONS})
    target_include_directories(test_support PUBLIC support)
    if(BW_SANITIZE)
        target_compile_definitions(test_support PUBLIC BW_TESTS_SMALL)
    endif()
    foreach(kind unit property)
        file(GLOB sources CONFIGURE_DEPENDS ${kind}/*.c)
        foreach(source IN LISTS sources)
            get_filename_component(name "${source}" NAME_WE)
            string(REGEX REPLACE "^test_|_test$" "" name ${name})
            set(labels ${kind})
            file(STRINGS "${source}" threaded REGEX "#include .*(thread|workers).*\\.h")
            if(threaded)
                list(APPEND labels threaded)
            endif()
            if(name MATCHES "^(room|soak)$")
                list(APPEND labels long)
            endif()
            bw_add_test(${kind}_${name} SOURCES "${source}" LABELS ${labels})
        endforeach()
    endforeach()
endif()

bw_add_subdirectories(* unit/* property/*)
