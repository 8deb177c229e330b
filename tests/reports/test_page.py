"""The report, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.support.scenes import SCN

CHROMIUM = shutil.which("chromium")
NAME = "<img src=x onerror=document.title='run'>.ppm"
DRIVER = """<script>addEventListener("load", () => {
  const panes = [...document.querySelectorAll(".pane")], images = panes.map(p => p.firstChild);
  const output = document.querySelector("output"), box = images[1].getBoundingClientRect();
  const at = {clientX: box.left + box.width * 8.5 / 48, clientY: box.top + box.height * 3.5 / 36};
  images[1].dispatchEvent(new MouseEvent("mousemove", at));
  const pointed = output.textContent;
  document.querySelector("details button").click();
  document.body.textContent = JSON.stringify({
    pointed, worst: output.textContent, title: document.title, name: document.querySelector("h2").textContent,
    zoom: images[1].getBoundingClientRect().width / box.width, scrolls: panes.map(p => p.scrollLeft),
    sharp: getComputedStyle(images[0]).imageRendering, widths: images.map(i => i.naturalWidth),
    tree: document.querySelector("details pre").textContent});
});</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
def test_the_report_in_chromium(purert_command, folder):
    (folder / "a.scn").write_text(SCN.replace("16 12", "48 36"))
    purert_command("a.scn", NAME, "--set", "gamma=2")
    verdict = json.loads(purert_command("check", "a.scn", NAME, "--json", "--report", "r.html")[1])
    page = (folder / "r.html").read_text()
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    (folder / "r.html").write_text(page.replace("</body>", DRIVER + "</body>"))
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    )
    flags += "--disable-component-update --disable-sync --user-data-dir=profile --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [CHROMIUM, *flags.split(), (folder / "r.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(\{.*\})", dom)[1]))

    worst = verdict["worst"][0]
    expected, got = (" ".join(map(str, worst[key])) for key in ("expected", "got"))
    assert seen["pointed"] == "(8, 3) reference 0 0 0, candidate 0 0 0: exact"
    assert (
        seen["worst"]
        == f"({worst['x']}, {worst['y']}) reference {expected}, candidate {got}: wrong"
    )
    assert seen["tree"].endswith(f"bytes {expected}")
    assert (seen["name"], seen["title"]) == (NAME, "a.scn: 0 of 1 passed")
    assert (seen["widths"], seen["sharp"], len(set(seen["scrolls"]))) == ([48] * 3, "pixelated", 1)
    assert seen["zoom"] == pytest.approx(2, rel=0.15)
