"""Asks headless Chromium about a page. CHROMIUM may name the program."""
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1000,800"]

PROBE = """<script>
document.currentScript.remove();
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const texts = (selector, root) => all(selector, root).map(element => element.textContent);
addEventListener("load", () => { document.body.dataset.answer = encodeURIComponent(JSON.stringify(%s)); });
</script>"""


def evaluate(page: str, expression: str) -> Any:
    """The value of JavaScript on the loaded page. It may call all(selector) and texts(selector)."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder) / "page.html"
        file.write_text(page + PROBE % expression, "utf-8")
        # Chromium will not start as root with its sandbox.
        flags = [*FLAGS, "--no-sandbox"] if os.geteuid() == 0 else FLAGS
        shown = subprocess.run([os.environ.get("CHROMIUM", "chromium"), *flags, "--dump-dom",
                                f"--user-data-dir={folder}/profile", file.as_uri()],
                               capture_output=True, encoding="utf-8", timeout=300)
    answer = re.search(r'<body data-answer="([^"]*)"', shown.stdout)
    if not answer:
        raise RuntimeError("Chromium gave no answer:\n" + shown.stderr)
    return json.loads(unquote(answer[1]))
