"""Gathers the licence of all that is shipped into one folder, with an index."""

import json
import re
import shutil
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from tools.windows.places import CONDA_PYTHON, ROOT

# Those that own the files which staging.py copies.
_CONDA_PACKAGES = (
    *("python", "bzip2", "libexpat", "libffi", "liblzma", "libsqlite", "libzlib", "openssl"),
    *("vc14_runtime", "vcomp14"),
)
_PUBLIC_DOMAIN = "blessing"  # SQLite's, which has no text to ship
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE_SUFFIXES = (".py", ".pyd")
_LONGEST_LICENCE_NAME = 60  # some packages put the whole text in that field


def gather(folder: Path, packages: Path) -> None:
    folder.mkdir()
    shutil.copy(ROOT / "THIRD-PARTY.md", folder)
    index = list(_of_python(folder))
    for package in sorted(distributions(path=[str(packages)]), key=lambda each: each.name.lower()):
        if package.name != "jangbu":
            index.append(_of_wheel(package, folder / package.name))
    (folder / "INDEX.txt").write_text("\n".join(index) + "\n", encoding="utf-8", newline="\r\n")


def _of_python(folder: Path) -> Iterator[str]:
    for path in sorted(CONDA_PYTHON.glob("conda-meta/*.json")):
        record = json.loads(path.read_text(encoding="utf-8"))
        if record["name"] in _CONDA_PACKAGES:
            if record["license"] != _PUBLIC_DOMAIN:
                shutil.copytree(Path(record["extracted_package_dir"], "info", "licenses"), folder / record["name"])
            yield f"{record['name']} {record['version']}: {record['license']}"


def _of_wheel(package: Distribution, folder: Path) -> str:
    named = [file for file in package.files or [] if _LICENCE_FILE.search(str(file))]
    texts = [file for file in named if file.suffix not in _CODE_SUFFIXES and Path(file.locate()).is_file()]
    if not texts:
        raise FileNotFoundError(f"{package.name} brings no licence text.")
    for file in texts:
        copy = folder.joinpath(*(part for part in file.parent.parts[1:] if part != "licenses"), file.name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file.locate(), copy)
    stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    short = [name for name in stated if len(name) <= _LONGEST_LICENCE_NAME]
    return f"{package.name} {package.version}: {short[0] if short else 'see its folder'}"
