"""The claims ledger."""

from pathlib import Path

import yaml

from convbook.basics import Outputs, Settings
from convbook.claims import ledger
from convbook.pipeline.files import Results


def main(results: Results, published: str, settings: Settings) -> Outputs:
    return {"claims": ledger.build(yaml.safe_load(Path(published).read_bytes()), results, settings)}
