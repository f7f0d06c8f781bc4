"""The command line's grammar. It yields only what was given; `Command` has the defaults."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, RawDescriptionHelpFormatter
from pathlib import Path
from typing import NoReturn, get_args

from asciicam import options
from asciicam.cli import values
from asciicam.cli.values import within
from asciicam.errors import safe_to_show
from asciicam.outputs import formats

ANY_CAMERA = -1
MAX_FRAMES = 10**9
MAX_DELAY = 86_400.0  # seconds
SHELLS = ("bash", "zsh", "fish", "tcsh", "powershell")
PATHS = {"sources", "output", "font", "subs", "model"}  # a shell completes files for these
SWITCH = BooleanOptionalAction  # its `--no-` form undoes a default from the user's file

DESCRIPTION = """\
Draw a webcam, a video or a picture in ASCII, each character chosen by a neural
network. In a terminal it opens a viewer: press ? there for the keys. Into a
pipe it writes every frame."""

EXAMPLES = """\
examples:
  asciicam --webcam                         see yourself
  asciicam film.mkv --style painted         watch in full colour
  asciicam photo.jpg --print                draw at the prompt
  asciicam logo.png --cols 60 --trim -o banner.txt
  asciicam clip.mp4 --start 0:05 --end 0:15 --fps 12 -o clip.gif
  asciicam photos -o 'out/{name}.png'       convert a folder
  asciicam --webcam --virtual-camera        appear so in a call

Your own defaults can go in a TOML file, which --info names."""


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, with no password from a stray URL."""
        message = safe_to_show(message)
        self.exit(2, f"{self.prog}: {message}; see --help\n")


def grammar() -> Parser:
    parser = Parser(
        prog="asciicam",
        usage="asciicam (SOURCE... | --webcam [N] | --demo | --info) [options]",
        description=DESCRIPTION,
        epilog=EXAMPLES,
        argument_default=SUPPRESS,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.add_argument("--completion", choices=SHELLS, help="write the script that completes options in a shell")
    _add_source_options(parser)
    _add_picture_options(parser)
    _add_framing_options(parser)
    _add_playing_options(parser)
    _add_output_options(parser)
    return parser


def completion(shell: str) -> str:
    """The script stands alone, so pressing Tab starts no Python."""
    import shtab

    parser = grammar()
    for action in parser._actions:
        if action.dest in PATHS:
            vars(action)["complete"] = shtab.FILE
    text = shtab.complete(parser, shell)
    if shell == "zsh":
        # As shtab writes it, only the first source is completed. A rule for them all must keep its stand-in out.
        text = text.replace('"(*)::', '"*:').replace("_defaults_added=0", "_defaults_added=1")
    return text


def _add_source_options(parser: Parser) -> None:
    add = parser.add_argument_group("what to show").add_argument
    add("sources", nargs="*", metavar="SOURCE", help="videos, pictures, folders, .m3u lists, URLs, or - for a pipe")
    camera = "camera N, or a device such as /dev/video2, or else the first"
    add("--webcam", nargs="?", const=ANY_CAMERA, type=values.camera, metavar="N", help=camera)
    add("--demo", action="store_true", help="a generated, moving scene")
    add("--info", action="store_true", help="versions, extras, models, cameras, the terminal and your defaults")


def _add_picture_options(parser: Parser) -> None:
    add = parser.add_argument_group("the picture").add_argument
    styles = ["auto", *get_args(options.StyleName)]
    add("--style", choices=styles, help="auto is glow, or comic on white, or lines for drawings and plain text")
    add("--unicode", action=SWITCH, help="more detail: braille for letters, or blocks in painted")
    add("--tint", type=values.tint, metavar="green|amber|COLOUR|off", help="one hue: a CSS colour's name, or #rrggbb")
    depths = ["auto", *get_args(options.Depth)]
    add("--color", choices=depths, help="in a pipe, auto is none for untinted lines and shaded")
    add("--background", choices=["auto", *get_args(options.Background)], help="auto asks the terminal")
    add("--charset", type=values.charset, metavar="CHARS", help="only these, and the space")
    add("--without", type=values.without, metavar="CHARS", help="never these, such as quotes in code")
    detail = within(int, -options.MAX_DETAIL, options.MAX_DETAIL)
    add("--detail", type=detail, metavar="N", help="-5 to 5: fewer or more lines, softer or sharper")
    aspect = within(float, options.MIN_CELL_ASPECT, options.MAX_CELL_ASPECT)
    add("--cell-aspect", type=aspect, metavar="X", help="cell height over width (default: ask the terminal, or 2)")
    add("--mirror", action=SWITCH, help="default: a camera is mirrored")
    add("--spaced", action=SWITCH, help="square cells, with a space after each character")
    add("--edges", choices=get_args(options.Edges), help="lines by a network, or by plain blur and Canny")
    add("--model", help="compact, inception or FILE.onnx; auto plays with inception if a GPU keeps up")
    add("--device", choices=get_args(options.Device), help="auto takes the fastest")


def _add_framing_options(parser: Parser) -> None:
    add = parser.add_argument_group("framing").add_argument
    cols = within(int, options.MIN_COLS, options.MAX_COLS)
    add("--cols", type=cols, metavar="N", help="8 to 1000 (default: fit the terminal, or 100 without one)")
    add("--size", type=values.box, metavar="COLSxROWS", help="the largest grid that fits this box")
    add("--fill", action=SWITCH, help="cover the box or the terminal, cutting off the rest")
    add("--crop", type=values.crop, metavar="WxH+X+Y", help="in pixels of the picture as shown")
    add("--zoom", type=within(float, 1, options.MAX_ZOOM), metavar="Z", help="enlarge about the centre")
    add("--follow", action=SWITCH, help="frame the faces, and draw their expressions")
    add("--cutout", action=SWITCH, help="leave out all but the people")
    add("--trim", action=SWITCH, help="no blank margins, no trailing spaces")


def _add_playing_options(parser: Parser) -> None:
    add = parser.add_argument_group("time, sound and subtitles").add_argument
    add("--start", type=values.time, metavar="TIME", help="such as 90, 1:30, 0:01:30.5 or 10%%")
    add("--end", type=values.time, metavar="TIME", help="stop at this time in the source")
    add("--frames", type=within(int, 1, MAX_FRAMES), metavar="N", help="stop after N frames")
    add("--fps", type=within(float, formats.MIN_FPS, formats.MAX_FPS), metavar="N", help="frames a second")
    add("--loop", action=SWITCH, help="start again at the end")
    add("--mute", action=SWITCH, help="no sound, also in a saved video")
    volume = within(int, 0, options.FULL_VOLUME)
    add("--volume", type=volume, metavar="PERCENT", help="in the viewer")
    add("--audio", type=values.track, metavar="N", help="the sound track, counting from 1")
    subs = "subtitles: a file, a language such as fr, or a track counting from 1"
    add("--subs", type=values.subtitles, metavar="FILE|LANGUAGE|N|off", help=subs)
    delay = within(float, -MAX_DELAY, MAX_DELAY)
    add("--subs-delay", type=delay, metavar="SECONDS", help="show them later, or if negative, earlier")


def _add_output_options(parser: Parser) -> None:
    add = parser.add_argument_group("where it goes").add_argument
    add("--print", action="store_true", help="draw at the prompt and exit; of a video, one frame")
    add("--virtual-camera", action="store_true", help="be a camera that Zoom, Meet or OBS can pick")
    saved = f"save as {' '.join(formats.FORMATS)}; {options.NAME_FIELD} stands for each input's name"
    add("-o", "--output", type=values.output, metavar="FILE", help=saved)
    add("--force", action="store_true", help="replace FILE if it exists")
    height = within(int, formats.MIN_HEIGHT, formats.MAX_HEIGHT)
    add("--height", type=height, metavar="PIXELS", help="of a saved picture or video, or of the virtual camera")
    add("--font", type=Path, metavar="FILE", help="a monospace font to draw those in")
    add("--transparent", action=SWITCH, help="no ground behind a saved picture")
