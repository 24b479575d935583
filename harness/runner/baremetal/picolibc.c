/* What picolibc needs so that an implementation can print and abort. image.ld gives it the heap. */
#include <stdio.h>

#include "image.h"

static int put(char character, FILE *file) {
    (void)file;
    edbench_port_print(&character, 1);
    return (unsigned char)character;
}

/* NOLINTNEXTLINE(cert-fio38-c,misc-non-copyable-objects): picolibc's way to make a stream */
static FILE port = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &port;
FILE *const stderr = &port;

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): picolibc's name */
_Noreturn void _exit(int code) {
    (void)code;
    edbench_port_stop("it called abort() or exit()");
}

/* abort() raises a signal through these two. */
int getpid(void) {
    return 1;
}

int kill(int process, int number) {
    (void)process;
    _exit(number);
}
