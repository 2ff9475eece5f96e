// Links and calls bulletweave::gpu, which needs no OpenGL library to link.
#include <bulletweave/gpu.h>

int main(void) {
    const bw_gpu_def def = bw_gpu_def_default(NULL);
    return bw_gpu_init(NULL, &def, NULL, 0) == NULL ? 0 : 1;
}
