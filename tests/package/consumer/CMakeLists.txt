# A project that uses an installed bulletweave: the README's example, and a program for each part.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)
enable_testing()

find_package(bulletweave 1.0 QUIET COMPONENTS no_such_part)
if(bulletweave_FOUND)
    message(FATAL_ERROR "a missing component was not noticed")
endif()
find_package(bulletweave 1.0 REQUIRED COMPONENTS threads)

add_executable(example example.c)
target_link_libraries(example PRIVATE bulletweave::bulletweave)
add_test(NAME example COMMAND example)

if(EXISTS "${bulletweave_DIR}/file-targets.cmake")
    add_executable(game file.c)
    include(sample.cmake) # From docs/building.md.
    add_test(NAME game COMMAND game)
endif()

foreach(part threads file bulletml gpu)
    if(EXISTS "${bulletweave_DIR}/${part}-targets.cmake")
        add_executable(${part} ${part}.c)
        target_link_libraries(${part} PRIVATE bulletweave::${part})
        add_test(NAME ${part} COMMAND ${part})
    endif()
endforeach()
