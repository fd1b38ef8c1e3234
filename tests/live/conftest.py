import os

# Opt-in: each needs a real server, named by its variable.
_NEEDS = {"test_llama_cpp.py": "LLAMA_SERVER_URL", "test_s3.py": "S3_TEST_ENDPOINT"}
collect_ignore = [name for name, variable in _NEEDS.items() if not os.environ.get(variable)]
