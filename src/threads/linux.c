// Reads affinities and cgroup quotas. Other systems compile none of it.
#define _GNU_SOURCE // For cpu_set_t.

#include "threads/linux.h"

#if defined(__linux__)
#include <dirent.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cpu_set_t processors_at_load;

__attribute__((constructor)) static void remember_processors(void) {
    (void)sched_getaffinity(0, sizeof processors_at_load, &processors_at_load);
}

/// Empty if the machine has more processors than a cpu_set_t holds.
static cpu_set_t process_processors(void) {
    cpu_set_t all = processors_at_load;
    DIR *const threads = opendir("/proc/self/task");
    if (threads == NULL) {
        return all;
    }
    for (const struct dirent *entry = readdir(threads); entry != NULL; entry = readdir(threads)) {
        const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        cpu_set_t own;
        if (thread > 0 && sched_getaffinity(thread, sizeof own, &own) == 0) {
            CPU_OR(&all, &all, &own);
        }
    }
    closedir(threads);
    return all;
}

uint32_t bw_linux_processor_count(void) {
    const cpu_set_t all = process_processors();
    const long count = CPU_COUNT(&all) > 0 ? CPU_COUNT(&all) : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

void bw_linux_unpin(void) {
    const cpu_set_t all = process_processors();
    (void)sched_setaffinity(0, sizeof all, &all);
}

/// Reads up to two numbers from a cgroup's file. Those that it lacks keep their values.
static void read_numbers(const char *group, const char *name, long long *first, long long *second) {
    char path[PATH_MAX];
    const bool fits = snprintf(path, sizeof path, "%s/%s", group, name) < (int)sizeof path;
    FILE *const file = fits ? fopen(path, "re") : NULL;
    if (file != NULL) {
        if (fscanf(file, "%lld", first) == 1 && second != NULL) {
            (void)!fscanf(file, "%lld", second);
        }
        fclose(file);
    }
}

/// A group without a limit has a quota of -1 in version 1 of cgroups, and of "max" in version 2.
static uint32_t own_quota(const char *group) {
    long long quota = 0;
    long long period = 0;
    read_numbers(group, "cpu.cfs_quota_us", &quota, NULL);
    read_numbers(group, "cpu.cfs_period_us", &period, NULL);
    read_numbers(group, "cpu.max", &quota, &period);
    const long long processors = quota > 0 && period > 0 ? (quota - 1) / period + 1 : UINT32_MAX;
    return processors < UINT32_MAX ? (uint32_t)processors : UINT32_MAX;
}

/// The least of `least` and the quotas from the group at `path` up to the top. A container may see
/// its own group as the top, and no folder at the path.
static uint32_t least_quota(uint32_t least, const char *mount, const char *controllers,
                            const char *path) {
    char group[PATH_MAX];
    if (snprintf(group, sizeof group, "%s/%s%s", mount, controllers, path) >= (int)sizeof group) {
        return least;
    }
    char *const below_mount = group + strlen(mount);
    for (char *end = strchr(group, '\0'); end != NULL; end = strrchr(below_mount, '/')) {
        *end = '\0';
        const uint32_t quota = own_quota(group);
        least = quota < least ? quota : least;
    }
    return least;
}

uint32_t bw_linux_quota(const char *membership, const char *mount) {
    uint32_t least = UINT32_MAX;
    FILE *const file = fopen(membership, "re");
    if (file == NULL) {
        return least;
    }
    // Each line is NUMBER:CONTROLLERS:PATH. Version 1 mounts each hierarchy in a folder named after
    // its controllers, and version 2 names none.
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file) != NULL) {
        char *rest = line;
        (void)strsep(&rest, ":");
        const char *const controllers = strsep(&rest, ":");
        const char *const path = strsep(&rest, "\n");
        if (path != NULL) {
            least = least_quota(least, mount, controllers, path);
        }
    }
    fclose(file);
    return least;
}
#endif
