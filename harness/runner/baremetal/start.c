/* The runner as a whole image: what comes between reset and the request loop. */
#include "image.h"

extern procedure *const edbench_constructors[], *const edbench_constructors_end[];

static size_t distance(const void *start, const void *end) {
    return (uintptr_t)end - (uintptr_t)start;
}

uint64_t edbench_platform_preemptions(void) {
    return 0;
}

bool edbench_platform_repeat(void (*function)(void), uint32_t microseconds) {
    (void)function, (void)microseconds;
    return false;
}

const char *edbench_platform_eviction(void) {
    return NULL;
}

bool edbench_platform_evict(void) {
    return false;
}

void edbench_platform_describe(writer *out) {
    edbench_put_number(out, "memory", distance(edbench_arena, edbench_fence));
    edbench_port_describe(out);
}

void edbench_run(void) {
    memcpy(edbench_data, edbench_data_in_flash, distance(edbench_data, edbench_data_end));
    memset(edbench_zeroed, 0, distance(edbench_zeroed, edbench_zeroed_end));
    edbench_port_open();
    edbench_protect_memory();
    const size_t count = distance(edbench_constructors, edbench_constructors_end) / sizeof(void *);
    for (size_t i = 0; i < count; i++) {
        edbench_constructors[i]();
    }
    const arena memory = {edbench_arena, distance(edbench_arena, edbench_fence)};
    const int failed = edbench_serve(memory, edbench_image_timer());
    edbench_port_stop(failed ? "edbench_init() failed" : NULL);
}
