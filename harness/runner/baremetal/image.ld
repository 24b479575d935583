/* The layout of a bare-metal image, in the memory that EDBENCH_MEMORY declares. */
ENTRY(edbench_on_reset)

SECTIONS {
    .vectors edbench_flash : { KEEP(*(.vectors)) }

    /* Nothing else is in the first 1 KiB, so that following a null pointer can fault. */
    .text edbench_flash + 1K : {
        edbench_code = .;
        *(.text .text.*)
    }
    edbench_glue : { *(edbench_glue) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.* .edbench_roots .ARM.extab* .eh_frame) }
    .ARM.exidx : {
        __exidx_start = .;
        *(.ARM.exidx*)
        __exidx_end = .;
    }
    .init_array : ALIGN(4) {
        edbench_constructors = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        edbench_constructors_end = .;
    }
    edbench_data_in_flash = ALIGN(64);

    /* The stack is below the data, so an overflow leaves the RAM and spoils nothing. */
    .data edbench_stack_top : AT(edbench_data_in_flash) {
        edbench_data = .;
        *(.data .data.* .sdata .sdata.*)
        LONG(0) /* after an empty section, the linker would go on in the flash */
    }
    /* picolibc keeps errno in the data of its one thread. */
    .tdata : ALIGN(8) {
        edbench_thread = .;
        *(.tdata .tdata.* .tbss .tbss.*)
        edbench_data_end = .;
    }
    .bss (NOLOAD) : AT(ADDR(.bss)) {
        edbench_zeroed = .;
        *(.bss .bss.* .sbss .sbss.* COMMON)
        edbench_zeroed_end = .;
    }
    edbench_heap = ALIGN(64);
    /* With ample RAM, an adapter may copy the fuzzer's longest message to the heap. */
    edbench_ram_size = edbench_ram_end - edbench_ram;
    edbench_arena = ALIGN(edbench_heap + edbench_ram_size / (edbench_ram_size < 16M ? 32 : 8), 64);
    edbench_fence = (edbench_ram_end - 1K) & ~(1K - 1);
    __heap_start = edbench_heap;
    __heap_end = edbench_arena;

    ASSERT(edbench_data_in_flash + (edbench_data_end - edbench_data) <= edbench_flash_end,
           "error: the image does not fit in the flash")
    ASSERT(edbench_arena + 4K <= edbench_fence, "error: the data leaves no RAM for requests")
}
