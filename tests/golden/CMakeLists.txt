# The golden hashes. Their program needs no outside library, so that every platform can build it.

bw_add_program(golden OPTIONAL threads SOURCES golden.c multitude.c
    ../support/digest.c ../support/everything.c ../support/everything_define.c ../support/random.c)
target_include_directories(golden PRIVATE ../support)
if(EMSCRIPTEN)
    # Linking at -O2 minifies the JavaScript, with a module that only Debian's own Node.js finds.
    target_link_options(golden PRIVATE -O1 -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sSINGLE_FILE)
endif()

add_test(NAME golden_simd COMMAND golden simd)
set_tests_properties(golden_simd PROPERTIES LABELS golden)
if(TARGET bulletweave::threads)
    if(CMAKE_CROSSCOMPILING OR BW_SANITIZE)
        # Emulators and sanitizers take ten times as long over each count.
        add_test(NAME golden_threads COMMAND golden most-threads)
    else()
        add_test(NAME golden_threads COMMAND golden threads)
    endif()
    set_tests_properties(golden_threads PROPERTIES LABELS "golden;threaded")
    add_dependencies(threaded_tests golden)
endif()
