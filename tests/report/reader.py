"""Works a player the way a reader would, and asks it what it shows."""

from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import expect

_ASK = """async (root, [argument, question]) => {
    const player = await (await import("player/main.js")).playerIn(root);
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    return eval(question)(player, argument);
}"""


class Reader:
    def __init__(self, page, number=0):
        self.page, self.root = page, page.locator(".player").nth(number)
        self.root.evaluate("root => root.scrollIntoView()")
        expect(self.root).to_have_attribute("aria-busy", "false", timeout=30_000)

    def __getitem__(self, name):
        return self.root.locator(f"[name={name}]")

    def ask(self, question, argument=None):
        """Once the last change is drawn."""
        return self.root.evaluate(_ASK, [argument, question])

    def until(self, question):
        self.ask(
            """(player, question) => new Promise((done, fail) => {
                setTimeout(fail, 20000, `Never true: ${question}`);
                const look = () => (eval(question)(player) ? done() : requestAnimationFrame(look));
                look();
            })""",
            question,
        )

    def unfold(self):
        self.root.locator("details").evaluate("details => details.open = true")

    def text(self, selector):
        self.ask("() => null")
        return self.root.locator(selector).inner_text()

    def projection(self):
        """By the renderer in use."""
        flat = self.ask("player => [...player.plot.renderer.project(player.shot.frame)]")
        return np.reshape(flat, (-1, 2))

    def frame(self):
        return np.array(self.ask("player => player.shot.frame"))

    def selection(self):
        return set(self.ask("player => [...player.marking.selection]"))

    def pixels(self, selector=".tour"):
        self.ask("() => null")
        image = Image.open(BytesIO(self.root.locator(selector).screenshot()))
        return np.asarray(image.convert("RGB"), dtype=int)

    def places(self, plot="plot"):
        """Row → where it is drawn, as shares of the plot's side."""
        listed = (
            f"p => {{ const all = []; p.{plot}.eachShown((...one) => all.push(one)); return all }}"
        )
        return {row: (x, y) for row, x, y in self.ask(listed)}

    def point(self, selector, place):
        box = self.root.locator(selector).bounding_box()
        self.page.mouse.move(
            box["x"] + place[0] * box["width"], box["y"] + place[1] * box["height"]
        )

    def drag(self, selector, places):
        self.point(selector, places[0])
        self.page.mouse.down()
        for place in places[1:]:
            self.point(selector, place)
        self.page.mouse.up()

    def download(self, button):
        with self.page.expect_download() as waiting:
            self[button].click()
        return waiting.value.path()


def count_near(pixels, colour):
    """Pixels that are this colour, more or less thinned with white."""
    ink, wanted = 255 - pixels.reshape(-1, 3), 255 - np.array(list(bytes.fromhex(colour[1:])))
    ink = ink[ink.max(axis=1) > 60]
    return int((ink @ wanted > 0.995 * np.linalg.norm(ink, axis=1) * np.linalg.norm(wanted)).sum())
