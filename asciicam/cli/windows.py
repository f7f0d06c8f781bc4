"""What the command must do differently on Windows."""

import sys

VISUAL_CPP = "the Microsoft Visual C++ Redistributable, from https://aka.ms/vs/17/release/vc_redist.x64.exe"
VIRTUAL_TERMINAL_PROCESSING = 0x4  # a bit of a console's mode


def enable_escape_codes(screen: int) -> None:
    """The older console shows them as text unless it is told."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes.wintypes import DWORD, HANDLE

        console = HANDLE(msvcrt.get_osfhandle(screen))
        mode = DWORD()
        if ctypes.windll.kernel32.GetConsoleMode(console, ctypes.byref(mode)):
            ctypes.windll.kernel32.SetConsoleMode(console, mode.value | VIRTUAL_TERMINAL_PROCESSING)


def missing_library(error: BaseException) -> str | None:
    """What to install, if the error is that a package found no system library."""
    if not (isinstance(error, ImportError) and "DLL load failed" in str(error)):
        return None
    # OpenCV needs Media Foundation, which Windows' N editions and Server leave out.
    needed = "Windows' Media Feature Pack" if error.name == "cv2" else VISUAL_CPP
    return f"{error.name} cannot load a system library; install {needed}"
