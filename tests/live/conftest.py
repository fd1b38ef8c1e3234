import os

# Opt-in: these need a real model server. docs/models.md says how to start one.
collect_ignore_glob = [] if os.environ.get("LLAMA_SERVER_URL") else ["test_*.py"]
