# Makes a test of every C and YAML block in the README and docs/. A C block is built, and run from
# the root of the checkout. A YAML block is checked as if it lay in examples/attacks.

if(BW_SANITIZE)
    return()
endif()

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md"
     "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
file(COPY "${PROJECT_SOURCE_DIR}/examples/" DESTINATION examples
     FILES_MATCHING REGEX "/attacks/.*")

# Leaves the file's time alone if it holds `text` already.
function(write_if_changed path text)
    file(WRITE "${path}.new" "${text}")
    file(COPY_FILE "${path}.new" "${path}" ONLY_IF_DIFFERENT)
    file(REMOVE "${path}.new")
endfunction()

function(add_c_sample name text)
    set(uses "")
    foreach(rule threads:threads file:file scene:file bulletml:bulletml gpu:gpu epoxy/gl:epoxy
                 epoxy/egl:epoxy SDL:sdl2)
        string(REPLACE ":" ";" rule ${rule})
        list(POP_FRONT rule header library)
        if(text MATCHES "#include <(bulletweave/)?${header}\\.h>")
            list(APPEND uses ${library})
        endif()
    endforeach()
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
    write_if_changed("${source}" "${text}")
    bw_add_example(${name} SOURCES "${source}" USES ${uses})
    if(TARGET ${name})
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
        bw_register_test(${name} "" docs)
        set_tests_properties(${name} PROPERTIES WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    endif()
endfunction()

function(add_yaml_sample name text)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/examples/attacks/${name}.yaml")
    write_if_changed("${file}" "${text}")
    if(TARGET bw)
        add_test(NAME ${name} COMMAND bw check "${file}")
        set_tests_properties(${name} PROPERTIES LABELS docs)
    endif()
endfunction()

# Calls add_<language>_sample for each block, which it names docs_<page>_<language>_<number>.
function(add_samples page language)
    get_filename_component(title "${page}" NAME_WE)
    string(TOLOWER "${title}" title)
    file(READ "${page}" rest)
    set(number 1)
    while(rest MATCHES "\n *```${language} *\n(.*)")
        set(rest "${CMAKE_MATCH_1}")
        string(FIND "${rest}" "```" end)
        string(SUBSTRING "${rest}" 0 ${end} text)
        cmake_language(CALL add_${language}_sample docs_${title}_${language}_${number} "${text}")
        math(EXPR number "${number} + 1")
    endwhile()
endfunction()

foreach(page IN LISTS pages)
    add_samples("${page}" c)
    add_samples("${page}" yaml)
endforeach()
