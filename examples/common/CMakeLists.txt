# The window, drawing and loop that the games and the viewer share.

bw_add_helper(example_shell
    SOURCES camera.c canvas.c film.c font.c gl.c input.c options.c shell.c solids.c sparks.c
            stage.c window.c
    USES threads sdl2 epoxy stb)
if(TARGET example_shell)
    # Shaders and attack files are read from the checkout, so that edits need no build.
    target_compile_definitions(example_shell
        PUBLIC "EXAMPLES_DIR=\"${PROJECT_SOURCE_DIR}/examples\"")
    # SDL.h would bring in every x86 intrinsic, which takes longer to compile than the games do.
    target_compile_definitions(example_shell PUBLIC SDL_DISABLE_IMMINTRIN_H)
endif()
