bw_add_program(bw INSTALL
    SOURCES ../text/number.c main.c options.c player.c check.c trace.c csv.c bulletml.c gpu.c
            render.c camera.c painter.c canvas.c image.c palette.c
    USES file bw_preview OPTIONAL threads stb gif gpu_headless)
