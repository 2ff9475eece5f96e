file(GLOB sources CONFIGURE_DEPENDS *.c picture/*.c)
bw_add_program(bw INSTALL SOURCES ${sources} ../text/disk.c
               USES file bw_preview OPTIONAL threads stb gif gpu_headless)
