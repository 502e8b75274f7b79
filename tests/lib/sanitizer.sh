# shellcheck shell=bash
# The flags for a program with AddressSanitizer and UBSan, to be linked with sanitizer.c.

SANITIZER_CFLAGS='-g -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all'
# GCC's two runtimes share one place for their reports only if they are linked statically. A static
# runtime also does not mind the interposer, which comes first in the LD_PRELOAD of a profiled job.
SANITIZER_LDFLAGS='-static-libasan -static-libubsan -Wl,--wrap=setrlimit'
