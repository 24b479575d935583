/* Puts a fault in words, for any core. */
#include "image.h"

static void put_text(writer *out, const char *text) {
    put_raw(out, text, strlen(text));
}

static void put_address(writer *out, const char *label, uint32_t address) {
    put_text(out, label);
    for (int shift = 28; shift >= 0; shift -= 4) {
        *out->next++ = (uint8_t) "0123456789abcdef"[address >> shift & 15];
    }
}

void edbench_check_stack(uintptr_t pointer) {
    if (pointer < (uintptr_t)edbench_ram) {
        edbench_port_stop("fault: stack overflow");
    }
    if (pointer > (uintptr_t)edbench_stack_top) {
        edbench_port_stop("fault: the stack pointer left the stack");
    }
}

void edbench_stop_on_fault(const char *name, const uint32_t *address, uintptr_t counter) {
    char text[96];
    writer out = {(uint8_t *)text};
    put_text(&out, "fault: ");
    put_text(&out, name);
    if (address != NULL) {
        put_address(&out, " to 0x", *address);
    }
    put_address(&out, " at pc 0x", counter);
    *out.next = 0;
    edbench_port_stop(text);
}
