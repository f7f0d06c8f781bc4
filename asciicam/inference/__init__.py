"""Any ONNX model: loading it, choosing its device and running it in batches. Knows nothing of pictures."""
