import os
import shutil

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("google-chrome", "chromium", "chromium-browser"))), None
)


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
