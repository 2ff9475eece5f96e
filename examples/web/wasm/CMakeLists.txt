# playground.wasm: the core, attack files and BulletML, behind the functions of studio.h.
# Configure it with emcmake.

cmake_minimum_required(VERSION 3.21)
project(playground LANGUAGES C)

set(BW_YAML_ARCHIVE https://github.com/yaml/libyaml/archive/refs/tags/0.2.5.tar.gz
    CACHE STRING "The URL or path of libyaml 0.2.5's source archive")
set(BW_EXPAT_ARCHIVE https://github.com/libexpat/libexpat/archive/refs/tags/R_2_5_0.tar.gz
    CACHE STRING "The URL or path of expat 2.5.0's source archive")

include(FetchContent)
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()
# src/ has no CMakeLists.txt, so libyaml's own build, which CMake 4 refuses, stays out.
FetchContent_Declare(yaml
    URL "${BW_YAML_ARCHIVE}"
    URL_HASH SHA256=fa240dbf262be053f3898006d502d514936c818e422afdcf33921c63bed9bf2e
    SOURCE_SUBDIR src)
FetchContent_MakeAvailable(yaml)
file(GLOB yaml_sources "${yaml_SOURCE_DIR}/src/*.c")
add_library(yaml STATIC ${yaml_sources})
target_include_directories(yaml SYSTEM PUBLIC "${yaml_SOURCE_DIR}/include")
target_compile_definitions(yaml PRIVATE
    YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5")

FetchContent_Declare(expat
    URL "${BW_EXPAT_ARCHIVE}"
    URL_HASH SHA256=ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757
    SOURCE_SUBDIR expat/lib)
FetchContent_MakeAvailable(expat)
set(expat_lib "${expat_SOURCE_DIR}/expat/lib")
add_library(expat STATIC "${expat_lib}/xmlparse.c" "${expat_lib}/xmlrole.c" "${expat_lib}/xmltok.c")
# A bare module has no source of entropy. Weak hash salts can only slow down the page's own worker.
file(CONFIGURE OUTPUT expat/expat_config.h CONTENT
     "#define BYTEORDER 1234\n#define XML_DTD 1\n#define XML_NS 1\n#define XML_POOR_ENTROPY 1\n")
target_include_directories(expat SYSTEM PUBLIC "${expat_lib}" PRIVATE "${PROJECT_BINARY_DIR}/expat")
target_compile_options(expat PRIVATE -Wno-format)
add_library(bw_dependency::expat ALIAS expat)

add_subdirectory(../../.. bulletweave EXCLUDE_FROM_ALL)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(playground ${sources})
target_link_libraries(playground PRIVATE bw_preview)
include(../../../src/cmake/cglm.cmake)
target_include_directories(playground SYSTEM PRIVATE "${BW_CGLM_HEADERS}")

# With this suffix Emscripten writes no JavaScript: the page instantiates the module itself.
set_target_properties(playground PROPERTIES SUFFIX .wasm)
set(exports malloc free assets_add assets_clear studio_read studio_name studio_parameter
            studio_set_parameter studio_prepare studio_outline studio_refusal studio_set_ghost
            studio_set_driver studio_restart studio_steer studio_step studio_draw studio_dodge)
list(TRANSFORM exports PREPEND _)
list(JOIN exports , exports)
target_link_options(playground PRIVATE --no-entry -sEXPORTED_FUNCTIONS=${exports}
    -sINITIAL_MEMORY=48MB -sALLOW_MEMORY_GROWTH=1 -sMAXIMUM_MEMORY=1GB -sTOTAL_STACK=2MB)
