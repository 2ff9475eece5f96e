# Each fuzz_NAME.c is a libFuzzer target, which tests/fuzz/run builds and runs. It links the
# libraries whose headers it includes, and the files in a folder called NAME if there is one.
# Other builds compile the targets without linking them, so that warnings and linters see them.

file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS targets)
    get_filename_component(name "${source}" NAME_WE)
    string(REGEX REPLACE "^fuzz_" "" folder ${name})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)

    file(READ "${source}" text)
    set(uses test_support)
    foreach(rule bulletweave/file:file bulletweave/scene:file bulletweave/bulletml:bulletml)
        string(REPLACE ":" ";" rule ${rule})
        list(POP_FRONT rule header library)
        if(text MATCHES "#include [<\"]${header}\\.h")
            list(APPEND uses ${library})
        endif()
    endforeach()

    if(BW_SANITIZE MATCHES "fuzzer-no-link")
        bw_add_program(${name} SOURCES "${source}" ${sources} USES ${uses})
        if(TARGET ${name})
            target_link_options(${name} PRIVATE -fsanitize=fuzzer)
        endif()
    else()
        bw_add_helper(${name} SOURCES "${source}" ${sources} USES ${uses})
    endif()
endforeach()
