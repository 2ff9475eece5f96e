# A project with bulletweave as a subproject, from BULLETWEAVE_FOLDER or from `url` at `commit`.
cmake_minimum_required(VERSION 3.21)
project(parent LANGUAGES C)

function(describe_settings result)
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    set(settings "${options} ${definitions}")
    foreach(name BUILD_SHARED_LIBS BUILD_TESTING CMAKE_BUILD_TYPE CMAKE_C_FLAGS CMAKE_C_STANDARD
                 CMAKE_C_FLAGS_RELEASE CMAKE_CXX_COMPILER CMAKE_EXE_LINKER_FLAGS
                 CMAKE_INSTALL_LIBDIR CMAKE_RUNTIME_OUTPUT_DIRECTORY)
        string(APPEND settings " ${name}=${${name}}")
    endforeach()
    set(${result} "${settings}" PARENT_SCOPE)
endfunction()

describe_settings(before)
if(BULLETWEAVE_FOLDER)
    add_subdirectory("${BULLETWEAVE_FOLDER}" bulletweave)
else()
    add_executable(game example.c)
    include(sample.cmake) # From docs/building.md.
endif()
describe_settings(after)
if(NOT before STREQUAL after)
    message(FATAL_ERROR "bulletweave changed its parent's settings:\n${before}\n${after}")
endif()
if(TARGET bw OR TARGET bench OR TARGET test_support)
    message(FATAL_ERROR "a subproject builds more than the libraries")
endif()

foreach(program example hash)
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE bulletweave::bulletweave)
endforeach()
