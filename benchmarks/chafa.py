"""libchafa, set to do our job: ASCII symbols or blocks, with or without background colours."""

import ctypes
from ctypes import c_void_p

from asciicam.arrays import Array, Size

TRUECOLOR, ONE_COLOUR, RGB8 = 0, 5, 8  # from chafa.h


class Chafa:
    def __init__(self, grid: Size, colour: bool, backgrounds: bool = False, selector: bytes = b"ascii") -> None:
        self._library, self._glib = ctypes.CDLL("libchafa.so.0"), ctypes.CDLL("libglib-2.0.so.0")
        symbols, config = self._call("symbol_map_new"), self._call("canvas_config_new")
        self._call("symbol_map_apply_selectors", symbols, selector, None)
        self._call("canvas_config_set_symbol_map", config, symbols)
        self._call("canvas_config_set_geometry", config, *grid)
        self._call("canvas_config_set_canvas_mode", config, TRUECOLOR if colour else ONE_COLOUR)
        self._call("canvas_config_set_fg_only_enabled", config, int(not backgrounds))
        self._canvas = self._call("canvas_new", config)

    def render(self, rgb: Array) -> bytes:
        height, width, _ = rgb.shape
        self._call("canvas_draw_all_pixels", self._canvas, RGB8, c_void_p(rgb.ctypes.data), width, height, 3 * width)
        string = self._call("canvas_print", self._canvas, None)
        text = ctypes.cast(string, ctypes.POINTER(ctypes.c_char_p))[0]
        self._glib.g_string_free(string, 1)
        return bytes(text)

    def _call(self, name: str, *arguments: object) -> c_void_p:
        function = getattr(self._library, f"chafa_{name}")
        function.restype = c_void_p
        return c_void_p(function(*arguments))
