"""Builds the data, trains the networks in Keras, and exports them for the viewer."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
