# playground.wasm: the core, attack files and libyaml, behind the functions of player.h.
# Configure it with emcmake.

cmake_minimum_required(VERSION 3.21)
project(playground LANGUAGES C)

set(BW_YAML_ARCHIVE https://github.com/yaml/libyaml/archive/refs/tags/0.2.5.tar.gz
    CACHE STRING "The URL or path of libyaml 0.2.5's source archive")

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

add_subdirectory(../../.. bulletweave EXCLUDE_FROM_ALL)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(playground ${sources})
target_link_libraries(playground PRIVATE bw_preview)
include(../../../src/cmake/cglm.cmake)
target_include_directories(playground SYSTEM PRIVATE "${BW_CGLM_HEADERS}")

# With this suffix Emscripten writes no JavaScript: the page instantiates the module itself.
set_target_properties(playground PROPERTIES SUFFIX .wasm)
set(exports malloc free player_add_asset player_open player_rehearse player_restart player_step
            player_draw)
list(TRANSFORM exports PREPEND _)
list(JOIN exports , exports)
target_link_options(playground PRIVATE --no-entry -sEXPORTED_FUNCTIONS=${exports}
    -sINITIAL_MEMORY=48MB -sALLOW_MEMORY_GROWTH=1 -sMAXIMUM_MEMORY=1GB -sTOTAL_STACK=2MB)
