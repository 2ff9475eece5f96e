# The golden hashes. Their program needs no outside library, so that every platform can build it.

bw_add_program(golden OPTIONAL threads SOURCES golden.c multitude.c
    ../support/digest.c ../support/everything.c ../support/everything_define.c ../support/random.c)
target_include_directories(golden PRIVATE ../support)
if(EMSCRIPTEN)
    target_link_options(golden PRIVATE -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sSINGLE_FILE)
endif()
bw_register_test(golden "" "golden;threaded")
