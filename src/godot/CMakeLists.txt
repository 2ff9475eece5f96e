# The target `godot`: the add-on's library, for the engine at BW_GODOT. The script `build` beside
# this file configures it, and makes the folder that users copy.
#
# A game must run where nothing is installed, so libyaml and expat are linked in, and assimp is left
# out. This folder comes before the other parts to settle that.
foreach(name yaml expat)
    find_path(BW_${name}_INCLUDE_DIR ${name}.h REQUIRED)
    find_library(BW_${name}_LIBRARY lib${name}.a)
endforeach()
set(BW_assimp_INCLUDE_DIR OFF CACHE INTERNAL "")

set(interface "${CMAKE_CURRENT_BINARY_DIR}/gdextension_interface.h")
add_custom_command(OUTPUT "${interface}" DEPENDS "${BW_GODOT}"
                   COMMAND "${BW_GODOT}" --headless --quiet --dump-gdextension-interface)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(godot MODULE ${sources} "${interface}")
bw_link(godot PRIVATE "" "")
target_link_libraries(godot PRIVATE bulletweave::file bulletweave::bulletml bulletweave::threads)
target_include_directories(godot PRIVATE .)
target_include_directories(godot SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
string(TOLOWER "bulletweave.${CMAKE_SYSTEM_NAME}" name)
set_target_properties(godot PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                      LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/addon>")
if(NOT MSVC)
    # Classes are tables of callbacks with one signature, whose entries leave out what they lack.
    target_compile_options(godot PRIVATE -Wno-unused-parameter -Wno-missing-field-initializers)
endif()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_link_options(godot PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
elseif(MINGW)
    target_link_options(godot PRIVATE -static)
endif()
