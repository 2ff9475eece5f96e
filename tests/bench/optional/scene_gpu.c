// The scene `free` with ten million bullets on the GPU: on each API against a kernel that only
// moves the bytes, and in both of its modes against one core. Before those, it times a cold start.
#define _POSIX_C_SOURCE 200809L

#include "field.h"
#include "headless.h"
#include "scenes.h"

#ifdef BW_HAS_THREADS
#include <bulletweave/threads.h>
#endif

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { BULLETS = 10000000, BULLETS_IN_SOFTWARE = 200000, TURNS = 3, FRAMES = 25 };
enum { PROFILED = 50, PACED = 120, BATCHES = 60, FLOOR_GROUP = 256 };
enum { IDLE_NS = 50000000, SECOND_NS = 1000000000 };

// From floor.comp.
extern const char floor_text[];
extern const uint32_t floor_comp[];
extern const size_t floor_comp_size;

/// A field whose spheres are in a world, and whose bullets are on the GPU.
typedef struct gpu_stage {
    bw_headless *host;
    field_stage world;
    bw_gpu *gpu;
    void *memory;
    uint32_t bullets;
    bool homes;
    bw_vulkan_range buffers[2]; ///< Instances and commands.
    uint64_t last_ns;           ///< When the last frame ended.
    uint64_t start_ns;          ///< That attaching the GPU took.
    // Over all frames.
    uint64_t frames, hits, waits, wait_ns, call_ns;
} gpu_stage;

/// The floor of a stage.
typedef struct floor_stage {
    gpu_stage *ours;
    const bw_vulkan_range *buffers;
} floor_stage;

/// Lent to each world with a GPU. They only have work as Vulkan starts.
static bw_workers workers;

static uint64_t clock_ns(void *context) {
    (void)context;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

static void sleep_until(uint64_t ns) {
    const struct timespec then = {(time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &then, NULL);
}

static void step_gpu(gpu_stage *ours) {
    bw_gpu_step(ours->gpu, BENCH_DT);
    ours->hits += bw_gpu_events(ours->gpu).hit_count;
}

static void draw(const gpu_stage *ours) {
    bw_headless_write(ours->host, ours->gpu, NULL, ours->buffers);
}

/// Like a swap of buffers, it waits for the frame before. So a frame's time is the GPU's or the
/// CPU's, whichever is slower.
static void end_frame(gpu_stage *ours) {
    ours->host->end_frame(ours->host);
    bw_headless_begin_frame(ours->host, ours->gpu);
    ours->last_ns = clock_ns(NULL);
}

static void finish(const gpu_stage *ours) {
    ours->host->finish(ours->host);
    bw_headless_begin_frame(ours->host, ours->gpu);
}

/// Two types that home on the nearest sphere, and after a second swerve and become each other.
static bw_bullet_type_id add_missiles(bw_world *world) {
    static const char *const names[] = {"fast", "slow"};
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 1;
    change.effects.turn = 1;
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = BULLET_RADIUS;
    def.steering.homing = 0.5f;
    def.steering.homing_groups = BW_GROUP_ALL;
    def.changes = &change;
    def.change_count = 1;
    bw_set_begin(world, "missiles");
    for (int i = 0; i < 2; i++) {
        def.name = names[i];
        change.effects.speed = i == 0 ? 5.0f : 10.0f;
        change.effects.become = bw_bullet_type_declare(world, names[1 - i]);
        bw_bullet_type_create(world, &def);
    }
    bw_set_commit(world);
    return change.effects.become;
}

/// Uploads the shots, which no frame should pay for. Missiles take a second, so as to change in
/// turn.
static void shoot_all(gpu_stage *ours, const movers *bullets) {
    const bw_bullet_type_id type =
        ours->homes ? add_missiles(ours->world.stage.world) : ours->world.type;
    bw_shot *const shots = bench_allocate(ours->bullets / BATCHES + 1, sizeof *shots);
    for (uint32_t batch = 1, i = 0; batch <= BATCHES; batch++) {
        size_t count = 0;
        for (; i < (uint64_t)ours->bullets * batch / BATCHES; i++) {
            shots[count++] =
                (bw_shot){.position = bullets->positions[i], .velocity = bullets->velocities[i]};
        }
        bw_gpu_bullets_shoot(ours->gpu, type, shots, count, NULL);
        if (ours->homes) {
            step_gpu(ours);
        }
        draw(ours);
        finish(ours);
    }
    free(shots);
}

static uint32_t bullets_for(const bw_headless *host) {
    return host->is_software ? BULLETS_IN_SOFTWARE : BULLETS;
}

static gpu_stage gpu_stage_open(bw_headless *host, uint32_t latency, bool homes) {
    gpu_stage ours = {.host = host, .bullets = bullets_for(host), .homes = homes};
    ours.bullets /= homes && host->is_software ? 20 : 1;
    field scene = field_with_spheres(ours.bullets, false);
    bw_world_def world_def = stage_def(1);
    world_def.hooks.clock = clock_ns;
    world_def.workers = workers;
    scene.bullets.count = 0;
    ours.world = field_stage_open(scene, world_def, BULLET_RADIUS);

    bw_gpu_def def = bw_gpu_def_default(bw_headless_loader);
    def.max_bullets = ours.bullets;
    def.latency = latency;
    const size_t size = bw_gpu_memory_size(ours.world.stage.world, &def);
    ours.memory = malloc(size);
    const uint64_t start = clock_ns(NULL);
    ours.gpu = bw_headless_attach(host, ours.world.stage.world, &def, ours.memory, size);
    ours.start_ns = clock_ns(NULL) - start;
    ours.buffers[0] = host->add_buffer(host, ours.bullets * sizeof(float[16]), 0);
    ours.buffers[1] = host->add_buffer(host, 2 * (size_t)BW_GPU_COMMAND_SIZE, 0);
    shoot_all(&ours, &scene.bullets);
    return ours;
}

static void gpu_stage_close(gpu_stage *ours) {
    finish(ours);
    bw_gpu_destroy(ours->gpu);
    ours->host->remove_buffer(ours->host, ours->buffers[0]);
    ours->host->remove_buffer(ours->host, ours->buffers[1]);
    free(ours->memory);
    field_stage_close(&ours->world);
}

/// A GPU lowers its clocks while it idles. This brings them back, with work that changes no bullet.
static void wake(void *context) {
    const gpu_stage *ours = context;
    const uint64_t start = clock_ns(NULL);
    while (start - ours->last_ns > IDLE_NS && clock_ns(NULL) - start < SECOND_NS) {
        draw(ours);
        finish(ours);
    }
}

static void gpu_frame(void *context) {
    gpu_stage *ours = context;
    const uint64_t start = clock_ns(NULL);
    step_gpu(ours);
    draw(ours);
    ours->call_ns += clock_ns(NULL) - start;
    ours->frames++;
    ours->waits += bw_gpu_stats(ours->gpu).waits;
    ours->wait_ns += bw_gpu_stats(ours->gpu).wait_ns;
    end_frame(ours);
}

static void floor_frame(void *context) {
    const floor_stage *theirs = context;
    gpu_stage *const ours = theirs->ours;
#ifdef BW_HAS_VULKAN
    const bw_headless_kernel kernel = {floor_text, floor_comp, floor_comp_size};
#else
    const bw_headless_kernel kernel = {floor_text, NULL, 0};
#endif
    ours->host->run(ours->host, &kernel, theirs->buffers, ours->bullets / FLOOR_GROUP,
                    ours->homes ? 4 : 2);
    end_frame(ours);
}

/// Takes in the last hits, and counts the matrices of the bullets that are left.
static uint32_t count_matrices(gpu_stage *ours) {
    uint32_t words[2 * BW_GPU_COMMAND_SIZE / sizeof(uint32_t)];
    while (bw_gpu_drain(ours->gpu)) {
        ours->hits += bw_gpu_events(ours->gpu).hit_count;
    }
    draw(ours);
    ours->host->read_buffer(ours->host, ours->buffers[1], words, sizeof words);
    return words[1] + words[1 + BW_GPU_COMMAND_SIZE / sizeof(uint32_t)];
}

static void note_calls(const gpu_stage *ours) {
    const double frames = (double)ours->frames;
    bench_note("the CPU's mean frame: %.3f ms in the library, %.3f ms of that in %.2f waits",
               1e-6 * (double)ours->call_ns / frames, 1e-6 * (double)ours->wait_ns / frames,
               (double)ours->waits / frames);
}

/// Prints the GPU's own time for the step and for the matrices, while it is kept busy.
static void profile(gpu_stage *ours) {
    bw_headless *const host = ours->host;
    for (uint32_t i = 0; i < 3 * PROFILED; i += 3) {
        host->stamp(host, i);
        step_gpu(ours);
        host->stamp(host, i + 1);
        draw(ours);
        host->stamp(host, i + 2);
        end_frame(ours);
    }
    finish(ours);
    double ms[2] = {0, 0};
    for (uint32_t i = 0; i < 3 * PROFILED; i += 3) {
        ms[0] += 1e-6 * host->between(host, i, i + 1) / PROFILED;
        ms[1] += 1e-6 * host->between(host, i + 1, i + 2) / PROFILED;
    }
    bench_note("on the GPU: %.3f ms for the step, %.3f ms for the matrices", ms[0], ms[1]);
}

/// Likewise for whole frames at 60 Hz, which start after it has idled for two seconds.
static void profile_paced(gpu_stage *ours) {
    bw_headless *const host = ours->host;
    const uint64_t start = clock_ns(NULL) + 2ull * SECOND_NS;
    for (uint32_t i = 0; i < PACED; i++) {
        sleep_until(start + (uint64_t)(i * BENCH_DT * SECOND_NS));
        host->stamp(host, 2 * i);
        step_gpu(ours);
        draw(ours);
        host->stamp(host, 2 * i + 1);
        end_frame(ours);
    }
    finish(ours);
    double mean = 0;
    double worst = 0;
    for (uint32_t i = 0; i < PACED; i++) {
        const double ms = 1e-6 * host->between(host, 2 * i, 2 * i + 1);
        mean += ms / PACED;
        worst = fmax(worst, ms);
    }
    bench_note("on the GPU at 60 Hz, with no warming: %.3f ms a frame, and %.3f at worst", mean,
               worst);
}

static void against_floor(bw_headless *host, const char *variant, bool homes,
                          const bw_vulkan_range floor_buffers[2]) {
    gpu_stage ours = gpu_stage_open(host, 2, homes);
    floor_stage theirs = {&ours, floor_buffers};
    bench_measure(&(bench_match){.baseline = "floor",
                                 .variant = variant,
                                 .ours = {.frame = gpu_frame, .context = &ours, .prepare = wake},
                                 .theirs = {.frame = floor_frame, .context = &theirs},
                                 .turns = TURNS,
                                 .frames = FRAMES,
                                 .at_most = homes ? 0 : 1.5});
    note_calls(&ours);
    profile(&ours);
    profile_paced(&ours);
    const uint32_t matrices = count_matrices(&ours);
    bench_note("%" PRIu64 " hits; starting took %.2f s", ours.hits, 1e-9 * (double)ours.start_ns);
    bench_same_work("bullets that are drawn or have hit", matrices + ours.hits, ours.bullets, 0);
    gpu_stage_close(&ours);
}

static void against_floors(bw_headless *host, const char *api) {
    const size_t bullets = bullets_for(host);
    const bw_vulkan_range buffers[2] = {host->add_buffer(host, bullets * 84, 0),
                                        host->add_buffer(host, bullets * sizeof(float[16]), 0)};
    for (int homes = 0; homes <= 1; homes++) {
        char variant[32];
        (void)snprintf(variant, sizeof variant, "%s%s", api, homes ? "-homing" : "");
        if (bench_wants_variant(variant)) {
            against_floor(host, variant, homes, buffers);
        }
    }
}

static void against_cpu(bw_headless *host, const char *variant, uint32_t latency) {
    if (!bench_wants("cpu") || !bench_wants_variant(variant)) {
        return;
    }
    gpu_stage ours = gpu_stage_open(host, latency, false);
    field_stage theirs = field_stage_open(field_with_spheres(ours.bullets, false),
                                          stage_def(ours.bullets), BULLET_RADIUS);
    bench_measure(&(bench_match){.baseline = "cpu",
                                 .variant = variant,
                                 .ours = {.frame = gpu_frame, .context = &ours, .prepare = wake},
                                 .theirs = field_stage_side(&theirs, true),
                                 .turns = TURNS,
                                 .frames = FRAMES,
                                 .faster = 50});
    note_calls(&ours);
    bench_same_work("matrices", count_matrices(&ours), theirs.stage.drawn, 0.00001);
    bench_same_work("hits", ours.hits, theirs.stage.hits, 0.001);
    field_stage_close(&theirs);
    gpu_stage_close(&ours);
}

static bw_headless *open_host(bool is_vulkan) {
    return is_vulkan ? bw_headless_vulkan(2, false) : bw_headless_opengl();
}

static void on_each_api(void) {
    for (int is_vulkan = 0; is_vulkan <= 1; is_vulkan++) {
        bw_headless *const host = open_host(is_vulkan);
        if (host == NULL) {
            bench_note("no device has %s", is_vulkan ? "Vulkan" : "OpenGL 4.3 through EGL");
            continue;
        }
        bench_note("%u bullets on %s", (unsigned)bullets_for(host), host->name);
        if (bench_wants("floor")) {
            against_floors(host, is_vulkan ? "vulkan" : "gl");
        }
        if (!is_vulkan) {
            against_cpu(host, "pipelined", 2);
            against_cpu(host, "synchronous", 0);
        }
        host->close(host);
    }
}

static void with_workers(void (*run)(void)) {
#ifdef BW_HAS_THREADS
    const bw_threads_def def = bw_threads_def_default();
    bw_threads *const threads = bw_threads_create(&def, NULL);
    workers = bw_threads_workers(threads);
    run();
    workers = (bw_workers){.count = 0};
    bw_threads_destroy(threads);
#else
    run();
#endif
}

/// Prints how long a GPU with the default def takes to start. It leaves all open, for its process
/// to end.
static void note_start(const bw_headless *host) {
    if (host == NULL) {
        return;
    }
    bw_world_def world_def = stage_def(1);
    world_def.workers = workers;
    bw_world *const world = stage_open(&world_def).world;
    const bw_gpu_def def = bw_gpu_def_default(bw_headless_loader);
    const size_t size = bw_gpu_memory_size(world, &def);
    void *const memory = malloc(size);
    const uint64_t start = clock_ns(NULL);
    (void)bw_headless_attach(host, world, &def, memory, size);
    bench_note("a cold start with %" PRIu32 " workers takes %.2f s on %s", workers.count,
               1e-9 * (double)(clock_ns(NULL) - start), host->name);
}

static void start_opengl(void) {
    note_start(open_host(false));
}

static void start_vulkan(void) {
    note_start(open_host(true));
}

static void start_vulkan_with_workers(void) {
    with_workers(start_vulkan);
}

/// A driver keeps what it has compiled in memory as well as on disk, so each start gets a process
/// of its own. This one must not have loaded a driver yet.
static void start_cold(const char *variant, void (*start)(void)) {
    if (!bench_wants("floor") || !bench_wants_variant(variant)) {
        return;
    }
    const pid_t child = fork();
    if (child == 0) {
        (void)setenv("__GL_SHADER_DISK_CACHE", "0", 1); // NVIDIA's.
        (void)setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
        start();
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        bench_fail("%s has failed", variant);
    }
}

void scene_gpu(void) {
    start_cold("gl-start", start_opengl);
    start_cold("vulkan-start", start_vulkan);
    start_cold("vulkan-start", start_vulkan_with_workers);
    with_workers(on_each_api);
}
