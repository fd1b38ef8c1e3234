"""The programs that some tests need. Run as a module, it installs the missing ones where it can."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from tools.rig.servers import postgres_program

DEBIAN_PACKAGES = {
    "font": ["fonts-nanum"],
    "tesseract": ["tesseract-ocr", "tesseract-ocr-kor"],  # the language's package only recommends the program
    "chromium": ["chromium"],
    "nginx": ["nginx"],
    "postgres": ["postgresql"],
    "redis": ["redis-server"],
    "dovecot": ["dovecot-imapd"],
}
HOW_TO_INSTALL = {
    "font": "a Korean font (Debian, Ubuntu: sudo apt-get install fonts-nanum)",
    "tesseract": "Tesseract with Korean (Debian, Ubuntu: sudo apt-get install tesseract-ocr tesseract-ocr-kor; "
    "macOS: brew install tesseract tesseract-lang; Windows: its installer with Korean ticked, then add it to PATH)",
    "chromium": "Chromium (Debian: sudo apt-get install chromium; "
    "elsewhere, with the Python in .venv: python -m playwright install chromium)",
    "nginx": "nginx (Debian, Ubuntu: sudo apt-get install nginx; macOS: brew install nginx)",
    "postgres": "PostgreSQL (Debian, Ubuntu: sudo apt-get install postgresql; macOS: brew install postgresql)",
    "dovecot": "Dovecot (Debian, Ubuntu: sudo apt-get install dovecot-imapd)",
    "redis": "Redis (Debian, Ubuntu: sudo apt-get install redis-server; macOS: brew install redis)",
}


def nginx_path():
    """Debian keeps it off an ordinary user's PATH."""
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@cache
def chromium_path():
    if system := shutil.which("chromium") or shutil.which("google-chrome"):
        return system
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        bundled = playwright.chromium.executable_path
    return bundled if Path(bundled).exists() else None


def dovecot_path():
    return shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin")


@cache
def is_present(tool):
    if tool == "font":
        from tools.thermal import find_font

        return find_font() is not None
    if tool == "tesseract":
        languages = shutil.which("tesseract") and subprocess.run(["tesseract", "--list-langs"], capture_output=True)
        return bool(languages) and b"kor" in languages.stdout.split()
    if tool == "nginx":
        return nginx_path() is not None
    if tool == "postgres":
        return postgres_program("initdb") is not None
    if tool == "dovecot":
        return dovecot_path() is not None
    if tool == "redis":
        return shutil.which("redis-server") is not None
    return chromium_path() is not None


def install(missing):
    if shutil.which("apt-get") and os.geteuid() == 0:
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        packages = [package for tool in missing for package in DEBIAN_PACKAGES[tool]]
        subprocess.call(["apt-get", "update", "-qq"], env=environment)
        subprocess.call(["apt-get", "install", "-qq", "-y", "--no-install-recommends", *packages], env=environment)
        return
    if "tesseract" in missing and shutil.which("brew"):
        subprocess.call(["brew", "install", "tesseract", "tesseract-lang"])
    if "chromium" in missing:
        subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"])


if __name__ == "__main__" and (missing := [tool for tool in HOW_TO_INSTALL if not is_present(tool)]):
    print(f"Installing what some tests need: {', '.join(missing)} ...", flush=True)
    install(missing)
