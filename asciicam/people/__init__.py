"""Who is in a picture: their faces, their expressions and their outline. Knows nothing of text.

Start reading at `watcher.py`.
"""
