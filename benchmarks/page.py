"""The CPU time that a change to a chip takes, in the server and in Chromium. Linux only. No model is called.

python benchmarks/page.py
"""

import shutil
import statistics
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Page, Route, sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from mocks import openai_server
from served import THINKACT, running

QUERY = "rent_2br <= 3000; high sunshine; high mountains_ft; low commute_minutes; earns 74000"
RENTS = range(2900, 1900, -100)


def cpu_seconds(process: Path = Path("/proc/self")) -> float:
    """Of all that this process started: the server, the browser and its driver."""
    total = 0.0
    for children in process.glob("task/*/children"):
        with suppress(OSError):  # it has ended
            for child in (Path("/proc", number) for number in children.read_text().split()):
                user, system = (child / "stat").read_text().rpartition(")")[2].split()[11:13]
                total += (int(user) + int(system)) / 100 + cpu_seconds(child)
    return total


def change(page: Page, rent: int) -> tuple[float, float]:
    """Until the new answer and its map are painted, and then until the thread has it."""
    held: list[Route] = []
    page.get_by_role("button", name="Change two-bedroom rent").click()
    page.get_by_label("Slide the amount").wait_for()
    page.route("**/runs/stream", lambda route: held.append(route), times=1)
    began = cpu_seconds()
    page.evaluate(
        """(rent) => new Promise((done) => {
            const options = { childList: true };
            const painted = () => requestAnimationFrame(() => setTimeout(done));
            new MutationObserver(painted).observe(document.querySelector(".map figcaption"), options);
            document.querySelector(".editor [type=number]").value = rent;
            document.querySelector(".editor").requestSubmit();
        })""",
        rent,
    )
    shown = cpu_seconds()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.locator(".turn[data-state=answered]").wait_for()
    return shown - began, cpu_seconds() - shown


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        openai_server("unused") as model,
        running([*THINKACT, "serve"], Path(folder), **model.env) as url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(reduced_motion="reduce")
        page.goto(f"{url}/app")
        page.get_by_label("Your question").fill(f"Cities[{QUERY}]")
        page.keyboard.press("Enter")
        page.locator(".turn[data-state=answered] .pin").first.wait_for()
        times = [change(page, rent) for rent in RENTS]
        print(f"{len(times)} changes, {len(model.requests)} model calls; in the end", end=" ")
        print(page.locator(".map figcaption span").first.inner_text())
    for name, seconds in zip(("shown", "then kept"), zip(*times, strict=True), strict=True):
        print(f"{name}: median {statistics.median(seconds):.2f} s of CPU, most {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
