"""Print one frame from each second of a video, and save its first two seconds as a GIF.

python examples/contact_sheet.py clip.mp4 preview.gif
"""

import sys

import asciicam

if len(sys.argv) != 3:
    sys.exit(__doc__)
source, preview = sys.argv[1:]
renderer = asciicam.Renderer(cols=60)

with asciicam.open(source) as video:
    next_second = 0
    for frame in video:
        if frame.time >= next_second:
            renderer.reset()  # these frames do not follow one another
            print(f"{video.name} at {frame.time:.1f} s")
            print(renderer.render(frame))
            next_second = int(frame.time) + 1

asciicam.save(source, preview, renderer, end=2, force=True)
