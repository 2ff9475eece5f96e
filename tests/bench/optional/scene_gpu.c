// The scene `free` with ten million bullets, on the GPU in both of its modes, against one core.
#define _POSIX_C_SOURCE 200809L

#include "field.h"
#include "headless.h"
#include "scenes.h"

#include <bulletweave/gpu.h>

#include <epoxy/gl.h>
#include <stdlib.h>
#include <time.h>

enum { BULLETS = 10000000, BULLETS_IN_SOFTWARE = 200000, TURNS = 3, FRAMES = 25, PROFILED = 50 };
enum { IDLE_NS = 50000000, WAKING_NS = 1000000000 };

/// A field whose spheres are in a world, and whose bullets are on the GPU.
typedef struct gpu_stage {
    field_stage host;
    bw_gpu *gpu;
    void *memory;
    GLuint buffers[2]; ///< Instances and commands.
    GLsync last_frame;
    uint64_t last_ns; ///< When that frame ended.
    // Over all frames.
    uint64_t frames, hits, waits, wait_ns, call_ns;
} gpu_stage;

static uint64_t clock_ns(void *context) {
    (void)context;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static gpu_stage gpu_stage_open(uint32_t bullets, uint32_t latency) {
    field scene = field_with_spheres(bullets, false);
    bw_world_def world_def = stage_def(1);
    world_def.hooks.clock = clock_ns;
    scene.bullets.count = 0;
    gpu_stage ours = {.host = field_stage_open(scene, world_def, BULLET_RADIUS)};

    bw_gpu_def def = bw_gpu_def_default(bw_headless_loader);
    def.max_bullets = bullets;
    def.latency = latency;
    const size_t size = bw_gpu_memory_size(ours.host.stage.world, &def);
    ours.memory = malloc(size);
    ours.gpu = bw_gpu_init(ours.host.stage.world, &def, ours.memory, size);
    bw_shot shot = bw_shot_default();
    for (uint32_t i = 0; i < bullets; i++) {
        shot.position = scene.bullets.positions[i];
        shot.velocity = scene.bullets.velocities[i];
        bw_gpu_bullet_shoot(ours.gpu, ours.host.type, &shot);
    }
    glGenBuffers(2, ours.buffers);
    for (int i = 0; i < 2; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, ours.buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, i == 0 ? (GLsizeiptr)bullets * 64 : BW_GPU_COMMAND_SIZE, NULL,
                     GL_DYNAMIC_COPY);
    }
    // This uploads the shots, which no frame should pay for.
    bw_gpu_write_instances(ours.gpu, NULL, ours.buffers[0], ours.buffers[1]);
    glFinish();
    return ours;
}

static void gpu_stage_close(gpu_stage *ours) {
    glDeleteSync(ours->last_frame);
    glDeleteBuffers(2, ours->buffers);
    bw_gpu_destroy(ours->gpu);
    free(ours->memory);
    field_stage_close(&ours->host);
}

/// A GPU lowers its clocks while it idles through the CPU's turn. This brings them back, with work
/// that changes no bullet.
static void wake(void *context) {
    const gpu_stage *ours = context;
    const uint64_t start = clock_ns(NULL);
    while (start - ours->last_ns > IDLE_NS && clock_ns(NULL) - start < WAKING_NS) {
        bw_gpu_write_instances(ours->gpu, NULL, ours->buffers[0], ours->buffers[1]);
        glFinish();
    }
}

/// Like a swap of buffers, a frame ends by waiting for the one before it. So its time is the GPU's
/// or the CPU's, whichever is slower.
static void gpu_frame(void *context) {
    gpu_stage *ours = context;
    const uint64_t start = clock_ns(NULL);
    bw_gpu_step(ours->gpu, BENCH_DT);
    bw_gpu_write_instances(ours->gpu, NULL, ours->buffers[0], ours->buffers[1]);
    ours->call_ns += clock_ns(NULL) - start;
    ours->frames++;
    ours->hits += bw_gpu_events(ours->gpu).hit_count;
    ours->waits += bw_gpu_stats(ours->gpu).waits;
    ours->wait_ns += bw_gpu_stats(ours->gpu).wait_ns;

    GLsync frame = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (ours->last_frame != NULL) {
        glClientWaitSync(ours->last_frame, 0, UINT64_MAX);
        glDeleteSync(ours->last_frame);
    }
    ours->last_frame = frame;
    ours->last_ns = clock_ns(NULL);
}

/// Reads a copy of the count, since a driver may move a buffer that is read to slower memory.
static uint32_t count_matrices(const gpu_stage *ours) {
    uint32_t count = 0;
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, sizeof count, NULL, GL_STREAM_READ);
    glBindBuffer(GL_COPY_READ_BUFFER, ours->buffers[1]);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, sizeof count, 0, sizeof count);
    glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, sizeof count, &count);
    glDeleteBuffers(1, &copy);
    return count;
}

/// Prints the GPU's own time for the step and for the matrices.
static void profile(const gpu_stage *ours) {
    GLuint queries[PROFILED][3];
    glGenQueries(3 * PROFILED, queries[0]);
    for (int i = 0; i < PROFILED; i++) {
        glQueryCounter(queries[i][0], GL_TIMESTAMP);
        bw_gpu_step(ours->gpu, BENCH_DT);
        glQueryCounter(queries[i][1], GL_TIMESTAMP);
        bw_gpu_write_instances(ours->gpu, NULL, ours->buffers[0], ours->buffers[1]);
        glQueryCounter(queries[i][2], GL_TIMESTAMP);
        GLuint64 started = 0;
        glGetQueryObjectui64v(queries[i][0], GL_QUERY_RESULT, &started);
    }
    double ms[2] = {0, 0};
    for (int i = 0; i < PROFILED; i++) {
        GLuint64 stamps[3];
        for (int k = 0; k < 3; k++) {
            glGetQueryObjectui64v(queries[i][k], GL_QUERY_RESULT, &stamps[k]);
        }
        ms[0] += 1e-6 * (double)(stamps[1] - stamps[0]) / PROFILED;
        ms[1] += 1e-6 * (double)(stamps[2] - stamps[1]) / PROFILED;
    }
    glDeleteQueries(3 * PROFILED, queries[0]);
    bench_note("on the GPU: %.3f ms for the step, %.3f ms for the matrices", ms[0], ms[1]);
}

static void measure(const char *variant, uint32_t bullets, uint32_t latency) {
    gpu_stage ours = gpu_stage_open(bullets, latency);
    field_stage theirs =
        field_stage_open(field_with_spheres(bullets, false), stage_def(bullets), BULLET_RADIUS);
    bench_measure(&(bench_match){.baseline = "cpu",
                                 .variant = variant,
                                 .ours = {.frame = gpu_frame, .context = &ours, .prepare = wake},
                                 .theirs = field_stage_side(&theirs, true),
                                 .turns = TURNS,
                                 .frames = FRAMES,
                                 .faster = 50});
    const double frames = (double)ours.frames;
    bench_note("the CPU's mean frame: %.3f ms in the library, %.3f ms of that in %.2f waits",
               1e-6 * (double)ours.call_ns / frames, 1e-6 * (double)ours.wait_ns / frames,
               (double)ours.waits / frames);
    while (bw_gpu_drain(ours.gpu)) {
        ours.hits += bw_gpu_events(ours.gpu).hit_count;
    }
    bench_same_work("hits", ours.hits, theirs.stage.hits, 0.001);
    bench_same_work("matrices", count_matrices(&ours), theirs.stage.drawn, 0.00001);
    if (latency > 0) {
        wake(&ours);
        profile(&ours);
    }
    field_stage_close(&theirs);
    gpu_stage_close(&ours);
}

void scene_gpu(void) {
    bw_headless context;
    if (!bench_wants("cpu")) {
        return;
    }
    if (!bw_headless_open(&context)) {
        bench_note("gpu needs OpenGL 4.3 through EGL");
        return;
    }
    GLint64 largest_buffer = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest_buffer);
    const uint32_t bullets = largest_buffer / 128 >= BULLETS ? BULLETS : BULLETS_IN_SOFTWARE;
    measure("pipelined", bullets, 2);
    measure("synchronous", bullets, 0);
    bench_note("%u bullets on %s", (unsigned)bullets, (const char *)glGetString(GL_RENDERER));
    bw_headless_close(&context);
}
