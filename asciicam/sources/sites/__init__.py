"""The video on a web page: yt-dlp finds it, and our own routes fetch it. Start reading at `opening.py`."""
