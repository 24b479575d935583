/* For an emulator, which loads the data straight into the RAM. Define `flash` and `ram` with
 * -Wl,--defsym before this script. */
ENTRY(vectors)

SECTIONS {
    .text flash : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) }
    .ARM.exidx : { *(.ARM.exidx*) }
    .data ram : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.* COMMON) }
}
