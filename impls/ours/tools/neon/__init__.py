"""The generator of the NEON kernels in src/neon, for aarch64 and 32-bit Arm."""
