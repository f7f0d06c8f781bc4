"""Builds the data, trains the networks in Keras, and exports them for the viewer."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# It is off on some processors, where convolutions then take half as long again.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
