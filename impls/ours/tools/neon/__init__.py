"""Writes the NEON kernels for aarch64 and 32-bit Arm."""
