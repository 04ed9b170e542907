"""A network is a value: its manifest, and the ONNX graphs that run it."""
