"""A user's folder for a microcontroller, and a board on a serial line that QEMU plays."""

import os
import select
import shutil
import subprocess
import threading
import tty

from edbench_harness.base.paths import IMPLS_DIR

FLAGS = "-Os"

# Each mishap is set off by signing its name.
_MISHAPS = """
#include <stdio.h>
#include <stdlib.h>
static int recurse(volatile int *above) {
    volatile int frame[%(frame_words)d];
    frame[0] = *above + 1;
    return recurse(frame) + frame[0];
}
static void misbehave(const uint8_t *m, size_t mlen) {
    static const volatile uint8_t *volatile nowhere;
    static const uint8_t constant = 1;
    volatile int top = 0;
#define NAMED(name) (mlen == strlen(name) && memcmp(m, name, mlen) == 0)
    if (NAMED("null")) top = *nowhere;
    if (NAMED("flash")) *(volatile uint8_t *)&constant = 0;
    if (NAMED("trap")) __builtin_trap();
    if (NAMED("recurse")) recurse(&top);
    if (NAMED("abort")) abort();
    if (NAMED("allocate")) {
        void *volatile block = malloc(3 << 19);
        if (!block) abort();
        free(block);
    }
    if (NAMED("print")) puts("not a reply");
    if (NAMED("overread")) top = m[mlen];
    if (NAMED("unaligned")) {
        static uint32_t words[4];
        static uint8_t *volatile odd = (uint8_t *)words + 1;
        *(volatile uint64_t *)odd = 1;
    }
#ifdef __riscv
    if (NAMED("foreign")) __asm__ volatile(".insn r 0x2f, 2, 0, x0, sp, x0"); /* amoadd.w */
#elif __ARM_ARCH_ISA_THUMB == 1
    if (NAMED("foreign")) __asm__ volatile(".short 0xfba0, 0x0100" : : : "r0", "r1"); /* umull */
#elif !defined(__ARM_FEATURE_DSP)
    if (NAMED("foreign")) __asm__ volatile(".short 0xfbe0, 0x0160" : : : "r0", "r1"); /* umaal */
#endif
    if (NAMED("reset")) *(volatile uint32_t *)0xe000ed0c = 0x05fa0004;
    while (NAMED("hang") || NAMED("reset")) top++;
}
"""


def firmware_folder(folder):
    """Monocypher, with the mishaps, and a wrong signature for messages of 1,536 bytes."""
    shutil.copytree(IMPLS_DIR / "monocypher", folder)
    adapter = folder / "adapter.c"
    adapter.write_text(
        adapter.read_text()
        .replace("/* The secret scalar", _MISHAPS % {"frame_words": 1000} + "/* The secret scalar")
        .replace("    expand_seed(expanded, sk);", "misbehave(m, mlen); expand_seed(expanded, sk);")
        .replace("    crypto_wipe(nonce,", "sig[40] ^= mlen == 1536; crypto_wipe(nonce,")
    )
    return folder


class EmulatedBoard:
    """Joins a pseudo-terminal to QEMU's UART. Copying an image to `flash` starts the board."""

    def __init__(self, folder):
        self.flash = folder / "flash.elf"
        self.spoil = None  # changes each piece of data on its way, in either direction
        self.machine = "mps2-an386"
        self.qemu_options = []
        self._cable, self._terminal = os.openpty()
        tty.setraw(self._terminal)
        self.device = os.ttyname(self._terminal)
        self._qemu = None
        self._resetting, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._carry)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._thread.join()
        self._power_off()
        os.close(self._cable)
        os.close(self._terminal)

    def reset(self):
        self._resetting.set()

    def _power_off(self):
        if self._qemu:
            self._qemu.kill()
            self._qemu.communicate()
        self._qemu = None

    def _power_on(self):
        machine = ["qemu-system-arm", "-M", self.machine, "-nodefaults", "-nic", "none"]
        line = ["-display", "none", "-monitor", "none", "-serial", "stdio"]
        self._qemu = subprocess.Popen(
            [*machine, *self.qemu_options, *line, "-kernel", self.flash],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def _carry(self):
        while not self._closing.is_set():
            uart = [self._qemu.stdout.fileno()] if self._qemu else []
            for source in select.select([self._cable, *uart], [], [], 0.05)[0]:
                data = os.read(source, 4096)
                data = self.spoil(data) if self.spoil else data
                if source != self._cable:
                    os.write(self._cable, data)
                    continue
                if self._resetting.is_set() or (not self._qemu and self.flash.exists()):
                    self._resetting.clear()
                    self._power_off()
                    self._power_on()
                if self._qemu:
                    os.write(self._qemu.stdin.fileno(), data)
                break
