"""Pictures to lines of text."""

import os

# Unless this is set when onnxruntime is imported, it stores a device id and reports to Microsoft. It stands here
# because Python runs this file before any module that imports onnxruntime.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
