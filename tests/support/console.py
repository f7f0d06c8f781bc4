"""Types into the Windows console of another process: `python console.py PID TEXT`, or Ctrl-C with no text.

A process has one console at most, so the tests cannot do this themselves.
"""

import ctypes
import msvcrt
import struct
import sys

KEY_EVENT = 1
CTRL_C_EVENT = 0

kernel = ctypes.windll.kernel32
process, *texts = sys.argv[1:]
kernel.FreeConsole()
if not kernel.AttachConsole(int(process)):
    raise ctypes.WinError()
if texts:
    records = b"".join(struct.pack("HxxiHHHHI", KEY_EVENT, True, 1, 0, 0, ord(char), 0) for char in texts[0])
    with open("CONIN$", "r+b", buffering=0) as keyboard:
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(keyboard.fileno()))
        done = kernel.WriteConsoleInputW(handle, records, len(texts[0]), ctypes.byref(ctypes.c_ulong()))
else:
    kernel.SetConsoleCtrlHandler(None, True)  # it reaches everyone on the console
    done = kernel.GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0)
if not done:
    raise ctypes.WinError()
