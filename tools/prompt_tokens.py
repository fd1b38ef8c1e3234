"""Counts the tokens of the assistant's first request, as a local server shows it to its model.

pip install "tokenizers>=1"
python -m tools.prompt_tokens [TOKENIZER]

The text is the system prompt, each tool's JSON and a question, in ChatML as Qwen's chat template lays them out.
TOKENIZER is a model's name on the Hugging Face Hub, or a tokenizer.json.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bookkeeping.cli import set_up_django
from extraction.llm.definitions import Definition
from extraction.llm.history import ChatRequest, Said

TARGET_TOKENS = 3_000
DEFAULT_TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"  # it knows little Korean, so it counts high
TEMPLATE_TOKENS = 100  # allowed for a template's own sentences on how to call a tool


def rendered(request: ChatRequest, tools: Sequence[Definition]) -> str:
    functions = [{"name": name, "description": text, "parameters": schema} for name, text, schema in tools]
    lines = [json.dumps({"type": "function", "function": each}, ensure_ascii=False) for each in functions]
    system = "\n".join([request.system, "<tools>", *lines, "</tools>"])
    question = "".join(item.text for item in request.history if isinstance(item, Said))
    return f"<|im_start|>system\n{system}<|im_end|>\n<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tokenizer", nargs="?", default=DEFAULT_TOKENIZER)
    name = parser.parse_args().tokenizer
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JANGBU_DATA_DIR"] = folder
        set_up_django()
        from tokenizers import Tokenizer

        from bookkeeping.assistant.evaluation.trial import first_request

        request = first_request("openai-compatible")
    tokenizer = Tokenizer.from_file(name) if Path(name).is_file() else Tokenizer.from_pretrained(name)
    encoder = tokenizer.compile()

    def count(tools: Sequence[Definition]) -> int:
        return len(encoder.encode(rendered(request, tools)).ids) + TEMPLATE_TOKENS

    first = count(request.tools)
    print(f"{first:>6,}  a first question (target: under {TARGET_TOKENS:,})")
    print(f"{count(()):>6,}  of which the prompt, the question and the template")
    for tool in request.deferred:
        print(f"{count([*request.tools, tool]) - first:>+6,}  {tool.name}, once loaded")
    print(f"{count(request.tools + request.deferred):>6,}  with every tool loaded")
    return int(first >= TARGET_TOKENS)


if __name__ == "__main__":
    raise SystemExit(main())
