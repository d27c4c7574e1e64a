"""Works a player the way a reader would, and asks it what it shows.

It waits for states, never for a time or a number of frames, so a machine's speed does not matter.
"""

from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import expect

_PLAYER = """async (root) => (await import("player/main.js")).playerIn(root)"""


class Reader:
    def __init__(self, page, number=0):
        self.page, self.root = page, page.locator(".player").nth(number)
        self.scroll_here()
        expect(self.root).to_have_attribute("aria-busy", "false")
        self.player = self.root.evaluate_handle(_PLAYER)

    def __getitem__(self, name):
        self.settle()
        return self.root.locator(f"[name={name}]")

    def scroll_here(self):
        self.root.evaluate("root => root.querySelector('.menus').scrollIntoView()")

    def until(self, question):
        self.page.wait_for_function(question, arg=self.player)

    def settle(self):
        """Until the last change is drawn."""
        self.until("player => !player.stale")

    def ask(self, question):
        self.settle()
        return self.player.evaluate(question)

    def unfold(self):
        self.root.locator("details").evaluate("details => details.open = true")

    def text(self, selector):
        self.settle()
        return self.root.locator(selector).inner_text()

    def projection(self):
        """By the renderer in use."""
        flat = self.ask("player => [...player.plot.renderer.project(player.shot.frame)]")
        return np.reshape(flat, (-1, 2))

    def frame(self):
        return np.array(self.ask("player => player.shot.frame"))

    def dial(self):
        """Each axis's tip, in radii, with y upwards."""
        return self.frame() / np.linalg.norm(self.frame(), 2)

    def tip(self, axis):
        """Where it can be grabbed, as shares of the dial's side."""
        self.settle()
        handle = self.root.locator(".handle").nth(axis)
        return [0.5 + float(handle.get_attribute(side)) / 260 for side in ("cx", "cy")]

    def row_read(self):
        tooltip = self.root.get_by_role("tooltip")
        expect(tooltip).to_be_visible()
        names, cells = (tooltip.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
        return dict(zip(names, cells, strict=True))

    def selection(self):
        return set(self.ask("player => [...player.marking.selection]"))

    def pixels(self, selector=".tour"):
        self.settle()
        image = Image.open(BytesIO(self.root.locator(selector).screenshot()))
        return np.asarray(image.convert("RGB"), dtype=int)

    def places(self, plot="plot"):
        """Row → where it is drawn, as shares of the plot's side."""
        listed = (
            f"p => {{ const all = []; p.{plot}.eachShown((...one) => all.push(one)); return all }}"
        )
        return {row: (x, y) for row, x, y in self.ask(listed)}

    def point(self, selector, place):
        self.page.mouse.move(*self.on_screen(selector, place))

    def drag(self, selector, places):
        first, *others = self.on_screen(selector, places)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for place in others:
            self.page.mouse.move(*place)
        self.page.mouse.up()

    def on_screen(self, selector, places):
        self.root.locator(selector).evaluate("one => one.scrollIntoView({ block: 'nearest' })")
        self.settle()
        box = self.root.locator(selector).bounding_box()
        corner, sides = np.array([[box["x"], box["y"]], [box["width"], box["height"]]])
        return (corner + sides * places).tolist()

    def download(self, button):
        with self.page.expect_download() as waiting:
            self[button].click()
        return waiting.value.path()

    def copy(self, button):
        """The clipboard, once the page has finished writing to it."""
        self.page.evaluate(
            """() => { const write = navigator.clipboard.writeText.bind(navigator.clipboard);
                navigator.clipboard.writeText = (text) => (window.written = write(text)) }"""
        )
        self[button].click()
        return self.page.evaluate("written.then(() => navigator.clipboard.readText())")


def count_near(pixels, colour):
    """Pixels that are this colour, more or less thinned with white."""
    ink, wanted = 255 - pixels.reshape(-1, 3), 255 - np.array(list(bytes.fromhex(colour[1:])))
    ink = ink[ink.max(axis=1) > 60]
    return int((ink @ wanted > 0.995 * np.linalg.norm(ink, axis=1) * np.linalg.norm(wanted)).sum())
