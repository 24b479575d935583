"""The generator of the unrolled Arm routines in src/field."""
