"""Training of the Hangul head: synthetic print in, an ONNX file out."""
