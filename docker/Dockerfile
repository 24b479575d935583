# Every compiler and emulator that edbench uses. Build it from the project's root:
# see docs/guides/docker.md.
ARG BASE=debian:12
FROM ${BASE}

# Written for an x86_64 host, whose own compiler serves the target x86_64.
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates make python3 python3-venv \
        gcc g++ libc6-dev clang libclang-rt-dev \
        gcc-i686-linux-gnu libc6-dev-i386-cross \
        gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
        gcc-arm-linux-gnueabihf libc6-dev-armhf-cross \
        gcc-mips-linux-gnu libc6-dev-mips-cross \
        gcc-arm-none-eabi libnewlib-arm-none-eabi \
        gcc-riscv64-linux-gnu libc6-dev-riscv64-cross \
        gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf \
        qemu-user qemu-system-arm qemu-system-riscv32 valgrind openssh-client \
        libsodium-dev libssl-dev \
        autoconf automake libtool perl \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb

ENV EDBENCH_CACHE=/cache
WORKDIR /edbench
COPY . .
CMD ["make", "bench", "ARCH=all"]
