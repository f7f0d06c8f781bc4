"""The Textual viewer. Start reading at `keys.py` and `app.py`."""
