import json
import os
import secrets
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

_ROOT = Path(__file__).parents[2]
_KERNEL = {"name": "python3", "display_name": "Python", "language": "python"}
_EMPTY_NOTEBOOK = {
    "cells": [],
    "metadata": {"kernelspec": _KERNEL},
    "nbformat": 4,
    "nbformat_minor": 5,
}
# News and the extension manager would contact other hosts. The others only cost time.
_SWITCHED_OFF = (
    "apputils-extension:announcements",
    "extensionmanager-extension",
    "apputils-extension:splash",
    "debugger-extension",
    "lsp-extension",
    "toc-extension",
)
_PAGE_CONFIG = {
    "buildCheck": False,
    "disabledExtensions": {f"@jupyterlab/{name}": True for name in _SWITCHED_OFF},
}
# Without a GPU the player tries WebGL only to turn it down, which is slow.
_NO_WEBGL = """{
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
        return kind === "webgl2" ? null : getContext.call(this, kind, ...options);
    };
}"""


@pytest.fixture(scope="session", autouse=True)
def _anywidget(require):
    require(find_spec("anywidget"), "anywidget")


def _server_config(folder, token):
    """It listens on this machine only, and asks no other for updates, news or extensions."""
    return {
        "ServerApp": {
            "ip": "127.0.0.1",
            "port": 0,
            "root_dir": str(folder),
            "allow_root": True,
            "terminals_enabled": False,
        },
        # The search for language servers would run npm.
        "LanguageServerManager": {"autodetect": False},
        "IdentityProvider": {"token": token},
        "LabApp": {
            "open_browser": False,
            "expose_app_in_browser": True,
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
        },
    }


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


@pytest.fixture(scope="module")
def server(browser, require, tmp_path_factory, patience_ms):
    """The address and token of a JupyterLab that keeps all its files in a temporary folder."""
    require(find_spec("jupyterlab"), "jupyterlab")
    folder, token = tmp_path_factory.mktemp("jupyter"), secrets.token_hex()
    _write(folder / "config/labconfig/page_config.json", _PAGE_CONFIG)
    _write(folder / "config/jupyter_server_config.json", _server_config(folder, token))
    _write(folder / "tour.ipynb", _EMPTY_NOTEBOOK)
    environment = os.environ | {
        **{f"JUPYTER_{n.upper()}_DIR": str(folder / n) for n in ("config", "data", "runtime")},
        "IPYTHONDIR": str(folder / "ipython"),
        "PYTHONPATH": os.pathsep.join(str(_ROOT / name) for name in ("workflow", "tests")),
    }
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab"], env=environment, stdout=output, stderr=output
        )
    try:
        # The server writes this page once it has its port.
        deadline = time.monotonic() + patience_ms / 1000
        while not (folder / f"runtime/jpserver-{process.pid}-open.html").exists():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        about = json.loads((folder / f"runtime/jpserver-{process.pid}.json").read_text())
        yield f"127.0.0.1:{about['port']}", token
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def _open_notebook(browser, server, patience_ms):
    from notebook.lab import Lab

    host, token = server
    context = browser.new_context(viewport={"width": 900, "height": 1000}, reduced_motion="reduce")
    context.set_default_timeout(patience_ms)
    context.add_init_script(_NO_WEBGL)
    page, faults = context.new_page(), []
    own = (f"http://{host}/", "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.goto(f"http://{host}/doc/tree/tour.ipynb?token={token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.on("pageerror", lambda error: faults.append(error.stack))
    lab = Lab(page, patience_ms)
    lab.cell("from notebook.simulated_tour import *\nframe = table()")
    yield lab, faults
    context.close()


@pytest.fixture
def lab(_open_notebook):
    """Any script error, dialog or request to another host fails the test."""
    lab, faults = _open_notebook
    yield lab
    lab.page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    found, faults[:] = faults[:], []
    assert not found
