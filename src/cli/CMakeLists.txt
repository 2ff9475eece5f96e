bw_add_program(bw INSTALL
    SOURCES ../text/disk.c ../text/number.c main.c options.c output.c playback.c path_file.c
            check.c trace.c csv.c bulletml.c gpu.c dodge.c warnings.c
            render.c camera.c painter.c canvas.c image.c palette.c
    USES file bw_preview OPTIONAL threads stb gif gpu_headless)
