#ifndef EDBENCH_ALIGNMENT_H
#define EDBENCH_ALIGNMENT_H

#include "qemu_api.h"

qemu_on_translation watch_alignment;

#endif
