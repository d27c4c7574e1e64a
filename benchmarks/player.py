"""The player's frame time on 100,000 × 10, beside langevitour's in the same browser.

    python benchmarks/player.py               needs `pip install --no-deps langevitour`
    python benchmarks/player.py report.html   how long that report takes to open instead

CPU is that of all the browser's processes, so it counts a GPU that is imitated in software.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, sync_playwright

ROWS, COLUMNS, GROUPS = 100_000, 10, 3
SECONDS, REPEATS = 3, 3
VIEWPORT = {"width": 1060, "height": 900}
FLAGS = ["--enable-unsafe-swiftshader", "--disable-gpu-compositing"]

# Both players draw once in each animation frame.
COUNT_FRAMES = """async (seconds) => {
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < 1000 * seconds; frames++) await frame();
    return [frames, performance.now() - start];
}"""
WHEN_READY = """new MutationObserver(() => (window.ready ??= performance.now()))
    .observe(document, { subtree: true, attributeFilter: ["aria-busy"] })"""


def write_report(table: pd.DataFrame, folder: Path) -> Path:
    table.to_parquet(folder / "table.parquet")
    stages = ("overview", "embed", "pursue", "relations", "outliers", "clusters", "animate")
    dataset = {"source": "table.parquet", "group": "group", "sample": {"rows": ROWS}}
    config = {"datasets": {"table": dataset | dict.fromkeys(stages, False)}}
    (folder / "config.yaml").write_text(json.dumps(config))
    run = [sys.executable, "-m", "phystour", "run", folder / "config.yaml", "--out", folder / "out"]
    subprocess.run(run, check=True, capture_output=True)
    return folder / "out" / "report.html"


def play_phystour(page: Page, report: Path, renderer: str | None) -> str:
    page.goto(report.as_uri() + "#dataset=table")
    page.wait_for_selector(".player[aria-busy=false]")
    menu = page.locator("[name=renderer]")
    if renderer:
        menu.select_option(renderer, force=True)
    assert page.locator(".status").inner_text() == f"{ROWS:,} rows"
    assert page.locator("[name=play]").inner_text() == "Pause"
    return f"phystour, {menu.input_value()}{'' if renderer else ' (chosen by the page)'}"


def play_langevitour(page: Page, table: pd.DataFrame) -> str:
    package = distribution("langevitour")
    page.set_content("<div></div>")
    page.add_script_tag(path=str(package.locate_file("langevitour/static/langevitour-pack.js")))
    values = table.drop(columns="group")
    data = {
        "X": values.to_numpy().round(4).tolist(),
        "colnames": list(values),
        "center": [0] * COLUMNS,
        "scale": [4] * COLUMNS,
        "group": table["group"].tolist(),
        "levels": list(map(str, range(GROUPS))),
    }
    page.evaluate(
        """(data) => new langevitour.Langevitour(document.querySelector("div"), 720, 560)
            .renderValue(JSON.parse(data))""",
        json.dumps(data),
    )
    return f"langevitour {package.version}"


def cpu_seconds(browser: Browser) -> float:
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return sum(process["cpuTime"] for process in processes["processInfo"])


def frame_times(browser: Browser, page: Page) -> np.ndarray:
    """Wall and CPU, in ms: the least of several runs."""
    times = []
    for _ in range(REPEATS):
        before = cpu_seconds(browser)
        frames, elapsed = page.evaluate(COUNT_FRAMES, SECONDS)
        times.append([elapsed / frames, 1000 * (cpu_seconds(browser) - before) / (frames + 1)])
    return np.min(times, axis=0)


def compare_frames(browser: Browser, folder: Path) -> None:
    rng = np.random.default_rng(0)
    groups = rng.integers(GROUPS, size=ROWS)
    values = rng.standard_normal((ROWS, COLUMNS)) + rng.standard_normal((GROUPS, COLUMNS))[groups]
    table = pd.DataFrame(values).add_prefix("x").assign(group=groups)
    report = write_report(table, folder)
    print(
        "| Player | Frame, ms | CPU per frame, ms | Share of langevitour's CPU |\n|---|---|---|---|"
    )
    peer = None
    for play in (
        lambda page: play_langevitour(page, table),
        lambda page: play_phystour(page, report, None),
        lambda page: play_phystour(page, report, "webgl"),
    ):
        page = browser.new_page(viewport=VIEWPORT, offline=True)
        name = play(page)
        wall, cpu = frame_times(browser, page)
        page.close()
        peer = peer or cpu
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {cpu / peer:.2f} |")


def time_opening(browser: Browser, report: Path) -> None:
    times = []
    for _ in range(REPEATS):
        page = browser.new_page(viewport=VIEWPORT, offline=True)
        page.add_init_script(WHEN_READY)
        before = cpu_seconds(browser)
        page.goto(report.resolve().as_uri(), wait_until="domcontentloaded")
        parsed = page.evaluate(
            "document.querySelector('.player').scrollIntoView(), performance.now()"
        )
        ready = page.wait_for_function("window.ready").json_value()
        times.append([parsed / 1000, ready / 1000, cpu_seconds(browser) - before])
        page.close()
    parsed, ready, cpu = np.min(times, axis=0)
    print("| Size, MB | Page there, s | First player drawn, s | CPU, s |\n|---|---|---|---|")
    print(f"| {report.stat().st_size / 1e6:.1f} | {parsed:.2f} | {ready:.2f} | {cpu:.2f} |")


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        if sys.argv[1:]:
            time_opening(browser, Path(sys.argv[1]))
        else:
            compare_frames(browser, Path(folder))
        browser.close()


if __name__ == "__main__":
    main()
