/* A stand-in with the interface of egdb64.dll, for the databases that egdb.py writes.
 *
 * db4.idx has three numbers: the kind, the pieces, and the sum of the bytes of db4.cpr. That file has a record
 * for each position, in the order of their bytes.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

enum { NO_SUCH_TABLE = -2, NOT_IN_CACHE = -1, NOT_STORED = 0, WIN = 1, KINGSROW = 9 };

typedef struct {
    uint32_t squares[3];
    uint16_t turn, value;
} Record;

typedef struct Handle {
    int (*lookup)(struct Handle *, const uint32_t *, int, int);
    void *reset_stats, *get_stats;
    int (*verify)(struct Handle *);
    int (*close)(struct Handle *);
    void (*say)(const char *);
    Record *records;
    long bytes;
    int kind;
    unsigned sum;
} Handle;

/* For a test to set, and to read */
EXPORT int reads_fail, open_handles;

static FILE *open_in(const char *folder, const char *name) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "rb");
}

static int read_index(const char *folder, int *kind, int *pieces, unsigned *sum) {
    FILE *file = open_in(folder, "db4.idx");
    int is_whole = file && fscanf(file, "%d %d %u", kind, pieces, sum) == 3;
    if (file) fclose(file);
    return is_whole;
}

static int compare(const void *a, const void *b) { return memcmp(a, b, sizeof(Record) - sizeof(uint16_t)); }

static Record *find(Handle *handle, const uint32_t *squares, int turn) {
    Record key = {{squares[0], squares[1], squares[2]}, turn, 0};
    return bsearch(&key, handle->records, handle->bytes / sizeof key, sizeof key, compare);
}

/* Positions of four pieces are never in the cache. */
static int lookup(Handle *handle, const uint32_t *squares, int turn, int only_if_cached) {
    Record *record = find(handle, squares, turn);
    if (!record) return find(handle, squares, !turn) ? NOT_STORED : NO_SUCH_TABLE;
    if (only_if_cached && __builtin_popcount(squares[0] | squares[1]) > 3) return NOT_IN_CACHE;
    if (reads_fail) handle->say("\nthe disk is gone\n");
    return reads_fail ? WIN : record->value;
}

static int verify(Handle *handle) {
    unsigned sum = 0;
    for (long index = 0; index < handle->bytes; index++) sum += ((uint8_t *)handle->records)[index];
    handle->say("C:\\db8\\db4.cpr\n");
    if (handle->kind == KINGSROW) handle->say("there is no C:\\db4\\db8-4040.cpr1 for a crc check\n");
    if (sum != handle->sum) handle->say("C:\\db8\\db4.cpr fails its crc check\n");
    return sum != handle->sum || handle->kind == KINGSROW;
}

static int close_handle(Handle *handle) {
    free(handle->records);
    free(handle);
    open_handles--;
    return 0;
}

EXPORT int egdb_identify(const char *folder, int *kind, int *pieces) {
    unsigned sum;
    return !read_index(folder, kind, pieces, &sum);
}

EXPORT Handle *egdb_open(int layout, int pieces, int cache_mb, const char *folder, void (*say)(const char *)) {
    FILE *file = open_in(folder, "db4.cpr");
    say("opening\n");
    if (!file) {
        say("\nthere is no db4.cpr\n");
        return NULL;
    }
    Handle *handle = malloc(sizeof *handle);
    *handle = (Handle){lookup, NULL, NULL, verify, close_handle, say};
    read_index(folder, &handle->kind, &pieces, &handle->sum);
    fseek(file, 0, SEEK_END);
    handle->records = malloc(handle->bytes = ftell(file));
    rewind(file);
    handle->bytes = fread(handle->records, 1, handle->bytes, file);
    fclose(file);
    open_handles++;
    return handle;
}
