// OpenVINO pins each one-thread network to the first core while it runs, so all
// networks, of every process, would queue for that core. OpenCV has no setting for
// it. This takes the place of the C library's call, and ignores such pinning.

#define _GNU_SOURCE
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *cores) {
  return CPU_COUNT_S(size, cores) == 1 ? 0 : syscall(SYS_sched_setaffinity, thread, size, cores);
}
