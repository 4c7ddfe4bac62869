#include "search/order/spill.h"

#include "search/lists.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Raise it when the layout, the meaning of the values or the numbering of the variables changes. */
enum { VERSION = 1 };

typedef struct {
    char magic[16];
    uint64_t version, key, variables, slab_bits;
} file_header;

/* One-to-one in each argument, so a change to any single word changes a checksum. */
static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 29;
}

static uint64_t checksum(uint64_t seed, const int64_t *words, int64_t count) {
    enum { STREAMS = 8 };
    uint64_t states[STREAMS] = {0};
    int64_t done = 0;
    for (; done + STREAMS <= count; done += STREAMS)
        for (int stream = 0; stream < STREAMS; stream++)
            states[stream] = mix(states[stream], (uint64_t)words[done + stream]);
    for (; done < count; done++)
        seed = mix(seed, (uint64_t)words[done]);
    for (int stream = 0; stream < STREAMS; stream++)
        seed = mix(seed, states[stream]);
    return seed;
}

static uint64_t key_of(const pyeda_lists *lists, int slab_bits) {
    uint64_t key = mix(mix(0, VERSION), (uint64_t)slab_bits);
    key = checksum(key, lists->first, lists->variables + 1);
    key = checksum(key, lists->scores, lists_entries(lists));
    return checksum(key, (const int64_t *)lists->sets, lists_entries(lists));
}

static pyeda_status failure(void) {
    return errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? PYEDA_DISK_FULL
                                                                : PYEDA_DISK_ERROR;
}

static pyeda_status write_at(int descriptor, const void *bytes, size_t size, off_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t written =
            pwrite(descriptor, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR)
            return failure();
        done += written > 0 ? (size_t)written : 0;
    }
    return PYEDA_OK;
}

static int open_named(spill_file *file, const char *folder) {
    int length = snprintf(file->path, PATH_MAX, "%s/%016" PRIx64 ".subsets", folder, file->key);
    errno = ENAMETOOLONG;
    return length < PATH_MAX ? open(file->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666)
                             : -1;
}

/* Having no name, it vanishes even if the process is killed. */
static int open_temporary(spill_file *file) {
    const char *folder = getenv("TMPDIR");
    snprintf(file->path, PATH_MAX, "%s/pyeda-XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkstemp(file->path);
    if (descriptor >= 0)
        unlink(file->path);
    file->path[0] = '\0';
    return descriptor;
}

static pyeda_status prepare(spill_file *file, int variables, double most_of_free_space) {
    struct stat status;
    struct statvfs disk;
    if (fstat(file->descriptor, &status) || fstatvfs(file->descriptor, &disk))
        return failure();
    file->resumed = status.st_size > (off_t)sizeof(file_header);
    double needed = (double)(sizeof(int64_t) << variables) - 512.0 * (double)status.st_blocks;
    if (needed > most_of_free_space * (double)disk.f_bavail * (double)disk.f_frsize)
        return PYEDA_DISK_FULL;
    file_header header = {"pyeda subsets\n", VERSION, file->key, (uint64_t)variables,
                          (uint64_t)file->slab_bits};
    return write_at(file->descriptor, &header, sizeof header, 0);
}

pyeda_status spill_open(spill_file *file, const char *folder, const pyeda_lists *lists,
                        int slab_bits, double most_of_free_space) {
    file->key = key_of(lists, slab_bits);
    file->slab_bits = slab_bits;
    file->resumed = false;
    file->descriptor = folder ? open_named(file, folder) : open_temporary(file);
    if (file->descriptor < 0)
        return failure();
    pyeda_status status = prepare(file, lists->variables, most_of_free_space);
    if (status != PYEDA_OK)
        spill_close(file, !file->resumed);
    return status;
}

/* A run that still has the file open keeps it until it is done. */
void spill_close(spill_file *file, bool remove) {
    if (remove && file->path[0])
        unlink(file->path);
    close(file->descriptor);
}

static size_t slab_bytes(const spill_file *file) {
    return sizeof(int64_t) << file->slab_bits;
}

static off_t slab_offset(const spill_file *file, uint64_t slab) {
    return (off_t)(sizeof(file_header) + slab * (slab_bytes(file) + sizeof(uint64_t)));
}

/* Odd, so that a hole in the file is never taken for a slab. */
static uint64_t slab_checksum(const spill_file *file, uint64_t slab, const int64_t *values) {
    return checksum(mix(file->key, slab), values, INT64_C(1) << file->slab_bits) | 1;
}

bool spill_read(const spill_file *file, uint64_t slab, int64_t *values) {
    size_t bytes = slab_bytes(file);
    off_t offset = slab_offset(file, slab);
    uint64_t stored;
    return pread(file->descriptor, &stored, sizeof stored, offset + (off_t)bytes) ==
               sizeof stored &&
           stored && pread(file->descriptor, values, bytes, offset) == (ssize_t)bytes &&
           stored == slab_checksum(file, slab, values);
}

pyeda_status spill_write(const spill_file *file, uint64_t slab, const int64_t *values) {
    size_t bytes = slab_bytes(file);
    off_t offset = slab_offset(file, slab);
    uint64_t sum = slab_checksum(file, slab, values);
    pyeda_status status = write_at(file->descriptor, values, bytes, offset);
    return status ? status : write_at(file->descriptor, &sum, sizeof sum, offset + (off_t)bytes);
}
