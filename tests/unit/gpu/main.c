// Runs the GPU's tests on the first device that EGL offers. An argument picks tests by a pattern.
#include "sides.h"

#include <epoxy/gl.h>

bw_headless context;

int main(int argc, char **argv) {
    if (!bw_headless_open(&context)) {
        print_error("No OpenGL 4.3 context: install libegl1 and libgl1-mesa-dri.\n");
        return 1;
    }
    print_message("%s, OpenGL %s\n", (const char *)glGetString(GL_RENDERER),
                  (const char *)glGetString(GL_VERSION));
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    const int failed = run_flight_tests() + run_attack_tests() + run_round_trip_tests() +
                       run_instance_tests() + run_host_tests();
    // The context stays open: closing it unloads Mesa, whose own memory then looks leaked.
    return failed != 0;
}
