"""``jangbu schema``: print the document's JSON Schema, as it is or as a vendor is sent it."""

import argparse
import json

from extraction.llm.schemas import vendor_schema
from extraction.llm.settings import VENDORS
from extraction.schema import DEFAULT_VERSION, MODELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", choices=list(MODELS), default=DEFAULT_VERSION, help="default: %(default)s")
    parser.add_argument("--vendor", choices=VENDORS, help="without it, the schema that replies are validated against")


def run(args: argparse.Namespace) -> int:
    model = MODELS[args.version]
    schema = vendor_schema(model, args.vendor) if args.vendor else model.model_json_schema()
    print(json.dumps(schema, ensure_ascii=False, indent=2))
    return 0
