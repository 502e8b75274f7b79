"""Usage: log_accesses.py DIRECTORY

Prints a line whenever a process opens, reads or changes DIRECTORY or a file in it. It uses inotify,
because access times depend on how the file system is mounted. The first line is "watching". Every
other line is a file's name, or "." for the directory, and the mask of the event in hexadecimal."""
import ctypes
import os
import struct
import sys

IN_ALL_EVENTS = 0xFFF
EVENT = struct.Struct("iIII")  # struct inotify_event, up to the name

libc = ctypes.CDLL(None)
queue = libc.inotify_init()
assert libc.inotify_add_watch(queue, os.fsencode(sys.argv[1]), IN_ALL_EVENTS) >= 0
print("watching", flush=True)
while True:
    events = os.read(queue, 65536)
    while events:
        _, mask, _, length = EVENT.unpack_from(events)
        name = events[EVENT.size:EVENT.size + length].rstrip(b"\0").decode()
        print(name or ".", hex(mask), flush=True)
        events = events[EVENT.size + length:]
