"""Works an open notebook in JupyterLab. It waits for states, never for a time."""

import json
from ast import literal_eval
from time import monotonic

from playwright.sync_api import expect

_RUN_CELL = """async (source) => {
    const { commands, shell } = jupyterapp;
    const notebook = shell.currentWidget.content;
    notebook.activeCellIndex = notebook.widgets.length - 1;
    await commands.execute("notebook:insert-cell-below");
    const { model } = notebook.activeCell;
    model.sharedModel.setSource(source);
    await commands.execute("notebook:run-cell");
    return model.outputs.toJSON().flatMap((output) => output.traceback ?? []).join("\\n");
}"""
_EXECUTE = """async ([code, expression]) => {
    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
    const request = { code, silent: true, user_expressions: { answer: expression } };
    return (await kernel.requestExecute(request).done).content;
}"""


class Lab:
    def __init__(self, page, patience_ms):
        self.page, self._patience = page, patience_ms / 1000

    def cell(self, source):
        traceback = self.page.evaluate(_RUN_CELL, source)
        assert not traceback, traceback

    def show(self, source):
        """Runs a new cell that displays one widget."""
        self.cell(source)
        return self.display(-1)

    def display(self, cell):
        cells = self.page.locator(".jp-Cell")
        iframe = cells.nth(cell % cells.count()).locator("iframe")
        return Display(self.page, iframe.element_handle())

    def python(self, code="", answer="None"):
        reply = self.page.evaluate(_EXECUTE, [code, f"__import__('json').dumps({answer})"])
        assert reply["status"] == "ok", reply
        value = reply["user_expressions"]["answer"]
        assert value["status"] == "ok", value
        return json.loads(literal_eval(value["data"]["text/plain"]))

    def until(self, condition):
        deadline = monotonic() + self._patience
        while not self.python(answer=f"bool({condition})"):
            assert monotonic() < deadline, condition
            self.page.wait_for_timeout(100)


class Display:
    def __init__(self, page, iframe):
        self.page, self.iframe = page, iframe
        self.root = iframe.content_frame().locator(".player")
        self.scroll_here()
        expect(self.root).to_have_attribute("aria-busy", "false")

    def scroll_here(self):
        """A player draws only while it is on the screen."""
        self.iframe.evaluate("iframe => iframe.scrollIntoView()")

    def says(self, selector, text):
        self.scroll_here()
        expect(self.root.locator(selector)).to_have_text(text)

    def points_along(self, axis, x, y):
        """Waits until that axis's tip on the dial is there, in hundredths of the radius."""
        self.scroll_here()
        tip = self.root.locator(".handle").nth(axis).element_handle()
        self.iframe.content_frame().wait_for_function(
            "([tip, x, y]) => Math.hypot(tip.cx.baseVal.value - x, tip.cy.baseVal.value + y) < 2",
            arg=[tip, x, y],
        )

    def loop(self, corners):
        """Corners are shares of the tour's side, from its top left."""
        plot = self.root.locator(".tour")
        side = plot.bounding_box()["width"]
        for number, (x, y) in enumerate(corners):
            plot.hover(position={"x": side * x, "y": side * y})
            if number == 0:
                self.page.mouse.down()
        self.page.mouse.up()
