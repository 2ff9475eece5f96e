# Builds shaders into programs.

# Sets `result` to C that defines `name` as some text. C promises no long strings, so it is an array.
function(bw_text_array name text result)
    string(HEX "${text}" text)
    string(REGEX REPLACE "(..)" "0x\\1," text "${text}")
    string(REPLACE "0x0a," "0x0a,\n" text "${text}")
    set(${result} "const char ${name}[] = {${text}0};\n" PARENT_SCOPE)
endfunction()

# Optimised SPIR-V takes a driver less time, but glslang can be built without its optimiser.
function(bw_find_glslang_options)
    file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/trial.comp" "#version 450\nvoid main() {}\n")
    execute_process(COMMAND "${BW_GLSLANG}" -V -Os -o trial.spv trial.comp
                    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
        set(BW_GLSLANG_OPTIONS -Os CACHE INTERNAL "")
    else()
        set(BW_GLSLANG_OPTIONS "" CACHE INTERNAL "")
    endif()
endfunction()

# Has BW_GLSLANG turn files into SPIR-V at build time, and adds that to a target. For bullet.vert it
# defines `const uint32_t bullet_vert[]`, and its bytes as `const size_t bullet_vert_size`.
function(bw_compile_shaders target)
    foreach(file IN LISTS ARGN)
        get_filename_component(name "${file}" NAME)
        string(MAKE_C_IDENTIFIER ${name} name)
        add_custom_command(OUTPUT ${name}.inc DEPENDS "${file}" VERBATIM
            COMMAND "${BW_GLSLANG}" --quiet --target-env vulkan1.0 ${BW_GLSLANG_OPTIONS}
                    -x -o ${name}.inc "${file}")
        file(CONFIGURE OUTPUT ${name}.c @ONLY CONTENT "#include <stddef.h>
#include <stdint.h>
const uint32_t ${name}[] = {\n#include \"${name}.inc\"\n};
const size_t ${name}_size = sizeof ${name};\n")
        target_sources(${target} PRIVATE ${name}.inc "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
    endforeach()
endfunction()
