# Plays the games and the viewer on a virtual screen: by script, and by real key events.

find_program(BW_XVFB_RUN xvfb-run)
find_program(BW_XDOTOOL xdotool)
if(NOT TARGET arena OR NOT BW_XVFB_RUN OR NOT BW_XDOTOOL)
    message(STATUS "bulletweave: leaving out the tests of the games, which need those, xvfb "
                   "and xdotool")
    return()
endif()

bw_add_program(games_by_script SOURCES test_scripts.c USES test_support stb)
if(NOT TARGET games_by_script)
    return()
endif()

# By default the server resets as its last client leaves, and turns away one that comes meanwhile.
set(screen "${BW_XVFB_RUN}" --auto-servernum "--server-args=-screen 0 640x360x24 -noreset")
add_test(NAME games_by_script COMMAND ${screen} $<TARGET_FILE:games_by_script>)
add_test(NAME games_by_keys COMMAND ${screen} "${CMAKE_CURRENT_SOURCE_DIR}/press-keys")
# Mesa keeps memory until the program ends. Two xvfb-runs at once can pick the same display.
set_tests_properties(games_by_script games_by_keys PROPERTIES
    LABELS "example;games" TIMEOUT 300 RESOURCE_LOCK xvfb
    ENVIRONMENT "BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};ASAN_OPTIONS=detect_leaks=0;SDL_VIDEODRIVER=x11")
