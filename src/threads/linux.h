// Which processors a process has on Linux, where affinity belongs to threads and time to cgroups.
#ifndef BW_THREADS_LINUX_H
#define BW_THREADS_LINUX_H

#include <stdint.h>

/// How many processors the process had when this library was loaded, or any of its threads has now.
/// So `taskset` limits the count, and a host that pins some of its threads does not.
uint32_t bw_linux_processor_count(void);

/// Lets the calling thread run on all of those. A new thread starts out pinned as its creator is.
void bw_linux_unpin(void);

/// The processors' worth of time that a process's cgroups allow, rounded up, or UINT32_MAX.
/// `membership` is its /proc/PID/cgroup, and `mount` the folder in which cgroups are mounted.
uint32_t bw_linux_quota(const char *membership, const char *mount);

#endif
