// Preloaded into a job, this counts the changes that it makes to files, and strikes at one of them.
//
// FAULT_AT      which change, from 1
// FAULT_SIGNAL  the signal to send; with 0, the disk is full from then on
// FAULT_PERCENT how much of a write gets through first

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_long changes;
static atomic_bool disk_is_full;

static long setting(const char *name) {
    const char *value = getenv(name);
    return value ? atol(value) : 0;
}

static bool is_due(void) { return ++changes == setting("FAULT_AT"); }

static void strike(void) {
    syscall(SYS_write, STDERR_FILENO, "struck\n", 7);
    if (setting("FAULT_SIGNAL") == 0) {
        disk_is_full = true;
    } else {
        kill(getpid(), setting("FAULT_SIGNAL"));
        // A tiny job could be over before its handler has run.
        usleep(5000);
    }
}

static int no_space(void) {
    errno = ENOSPC;
    return -1;
}

int open64(const char *path, int flags, ...) {
    mode_t mode = 0;
    if (flags & O_CREAT) {
        va_list rest;
        va_start(rest, flags);
        mode = va_arg(rest, mode_t);
        va_end(rest);
        if (is_due()) strike();
        if (disk_is_full) return no_space();
    }
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

ssize_t write(int file, const void *bytes, size_t count) {
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        if (disk_is_full) return no_space();
        if (is_due()) {
            size_t part = 1 + (count - 1) * setting("FAULT_PERCENT") / 100;
            ssize_t written = syscall(SYS_write, file, bytes, part);
            strike();
            return disk_is_full ? no_space() : written;
        }
    }
    return syscall(SYS_write, file, bytes, count);
}

// A full disk does not hinder a removal.
int unlinkat(int folder, const char *path, int flags) {
    if (setting("FAULT_SIGNAL") != 0 && is_due()) strike();
    return syscall(SYS_unlinkat, folder, path, flags);
}

int unlink(const char *path) { return unlinkat(AT_FDCWD, path, 0); }

// No power is cut here, so waiting for the disk would only be slow.
int fdatasync(int file) { return 0; }
