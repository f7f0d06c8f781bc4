"""Small films with several tracks of sound and subtitles."""

import io
from contextlib import ExitStack
from fractions import Fraction

import av
import numpy as np

from tests.support.media import numbered

RATE = 8000
TEMPLATES = {"srt": "1\n00:00:00,000 --> 00:00:01,000\nx\n", "webvtt": "WEBVTT\n\n00:00.000 --> 00:01.000\nx\n"}
ASS_HEADER = """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def srt(*cues):
    """Of (start, end, text), in seconds."""

    def stamp(seconds):
        return f"{int(seconds // 3600):02}:{int(seconds // 60 % 60):02}:{seconds % 60:06.3f}".replace(".", ",")

    return "".join(f"{n}\n{stamp(start)} --> {stamp(end)}\n{text}\n\n" for n, (start, end, text) in enumerate(cues, 1))


def write_film(path, seconds, subtitles=(), tones=(), origin=0, video_codec="libx264"):
    """One numbered frame a second, whose timestamps begin at `origin`.

    `subtitles` are (codec, cues, settings of the stream), and `tones` are (hertz, metadata).
    """
    with ExitStack() as held:
        output = held.enter_context(av.open(str(path), "w"))
        video = output.add_stream(video_codec, 1, {"g": "5", "crf": "12"}, width=64, height=48, pix_fmt="yuv420p")
        sounds = [output.add_stream("aac", RATE, layout="mono") for _ in tones]
        texts = [_subtitle_stream(output, held, codec, settings) for codec, _, settings in subtitles]
        for stream, (_, metadata) in zip(sounds, tones, strict=True):
            stream.metadata.update(metadata)
        packets = []
        for index in range(seconds):
            frame = av.VideoFrame.from_ndarray(numbered(index), "rgb24")
            frame.pts = origin + index
            packets += video.encode(frame)
        packets += video.encode()
        for stream, (hertz, _) in zip(sounds, tones, strict=True):
            wave = 9000 * np.sin(2 * np.pi * hertz * np.arange(seconds * RATE) / RATE)
            block = av.AudioFrame.from_ndarray(wave.astype(np.int16)[None], "s16", "mono")
            block.sample_rate, block.pts = RATE, origin * RATE
            packets += stream.encode(block) + stream.encode()
        for stream, (codec, cues, _) in zip(texts, subtitles, strict=True):
            packets += [_packet(stream, codec, origin + start, end - start, text) for start, end, text in cues]
        output.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def pitch(sounds):
    samples = np.concatenate([sound.samples[:, 0] for sound in sounds])[:48000]
    return round(np.abs(np.fft.rfft(samples, 48000)).argmax(), -1)


def _subtitle_stream(output, held, codec, settings):
    if codec in TEMPLATES:
        template = held.enter_context(av.open(io.BytesIO(TEMPLATES[codec].encode()), format=codec))
        stream = output.add_stream_from_template(template.streams[0], opaque=True)
    else:
        stream = output.add_stream(codec)
        stream.codec_context.subtitle_header = ASS_HEADER.encode()
    stream.time_base = Fraction(1, 1000)
    stream.metadata.update({key: value for key, value in settings.items() if key != "disposition"})
    stream.disposition = settings.get("disposition", 0)
    return stream


def _packet(stream, codec, start, duration, text):
    data = text.encode()
    if codec == "ass":
        data = f"{round(start * 1000)},0,Default,,0,0,0,,".encode() + data
    elif codec == "mov_text":
        data = len(data).to_bytes(2) + data
    packet = av.Packet(data)
    packet.stream, packet.time_base = stream, Fraction(1, 1000)
    packet.pts = packet.dts = round(start * 1000)
    packet.duration = round(duration * 1000)
    return packet
