# Sets BW_CGLM_HEADERS to a parent project's cglm, the system's, or else a pinned release. Only its
# headers are used, and only privately, so an installed package does not need it.

option(BW_FETCH_CGLM "Fetch cglm even if the system has it" OFF)

foreach(target cglm::cglm cglm_headers cglm)
    if(TARGET ${target} AND NOT BW_FETCH_CGLM)
        set(BW_CGLM_HEADERS "$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>")
        return()
    endif()
endforeach()

if(NOT BW_FETCH_CGLM)
    # Headers suit any target, so a cross build may take those of the build machine.
    find_path(BW_CGLM_INCLUDE_DIR cglm/cglm.h PATHS /usr/include CMAKE_FIND_ROOT_PATH_BOTH)
    mark_as_advanced(BW_CGLM_INCLUDE_DIR)
endif()

if(BW_FETCH_CGLM OR NOT BW_CGLM_INCLUDE_DIR)
    message(STATUS "bulletweave: fetching cglm 0.9.6")
    include(FetchContent)
    if(POLICY CMP0135)
        cmake_policy(SET CMP0135 NEW)
    endif()
    # include/ has no CMakeLists.txt, so cglm's own targets and options stay out of the build.
    FetchContent_Declare(bw_cglm
        URL https://github.com/recp/cglm/archive/refs/tags/v0.9.6.tar.gz
        URL_HASH SHA256=be5e7d384561eb0fca59724a92b7fb44bf03e588a7eae5123a7d796002928184
        SOURCE_SUBDIR include)
    FetchContent_MakeAvailable(bw_cglm)
    set(BW_CGLM_HEADERS "${bw_cglm_SOURCE_DIR}/include")
elseif(CMAKE_CROSSCOMPILING)
    # A copy keeps the build machine's other headers off the include path.
    set(BW_CGLM_HEADERS "${PROJECT_BINARY_DIR}/cglm")
    file(COPY "${BW_CGLM_INCLUDE_DIR}/cglm" DESTINATION "${BW_CGLM_HEADERS}")
else()
    set(BW_CGLM_HEADERS "${BW_CGLM_INCLUDE_DIR}")
endif()
