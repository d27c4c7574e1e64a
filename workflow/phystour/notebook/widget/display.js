/**
 * One display of the widget. The player gets a frame of its own, where its import map works and
 * which neither styles nor keys can cross. page.js is the other end of the channel.
 */

/**
 * @typedef {object} Model What anywidget offers of the Python object.
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: () => void) => void} on
 * @property {(event: string, listener: () => void) => void} off
 */

// In this order, so that an observer of the selection sees the plane that it was made in.
const SHARED = ["_frame", "_marked"];

/** @param {{model: Model, el: HTMLElement}} display */
function render({ model, el }) {
  const iframe = document.createElement("iframe");
  iframe.title = "Tour player";
  iframe.style.cssText = "display: block; width: 100%; height: 40rem; border: 0";
  iframe.srcdoc = model.get("_page");
  /** @type {MessagePort | undefined} */
  let port;
  /**
   * What this player has, as JSON, so that nothing is echoed back to it.
   * @type {Record<string, string>}
   */
  let known = {};

  function tellPlayer() {
    for (const name of SHARED) {
      const text = JSON.stringify(model.get(name));
      if (text !== known[name]) port?.postMessage({ [name]: model.get(name) });
      known[name] = text;
    }
  }

  /** @param {MessageEvent} message */
  function hearPlayer({ data }) {
    if (data.height) iframe.style.height = `${data.height}px`;
    const names = SHARED.filter((name) => name in data);
    for (const name of names) {
      known[name] = JSON.stringify(data[name]);
      model.set(name, data[name]);
    }
    if (names.length) model.save_changes();
  }

  // Notebooks mark their themes in different ways, but a dark one has light text.
  function followTheme() {
    const [, green] = getComputedStyle(el).color.match(/[\d.]+/g) ?? [];
    const theme = Number(green) > 128 ? "dark" : "light";
    // A frame is transparent only if it has the same scheme as its page.
    iframe.style.colorScheme = theme;
    port?.postMessage({ theme });
  }

  // A frame loads afresh whenever the notebook moves its cell.
  iframe.addEventListener("load", () => {
    const channel = new MessageChannel();
    port?.close();
    [port, known] = [channel.port1, {}];
    port.onmessage = hearPlayer;
    iframe.contentWindow?.postMessage("phystour", "*", [channel.port2]);
    followTheme();
    tellPlayer();
  });
  const themes = new MutationObserver(followTheme);
  themes.observe(document.body, { attributes: true });
  for (const name of SHARED) model.on(`change:${name}`, tellPlayer);
  el.append(iframe);
  return () => {
    for (const name of SHARED) model.off(`change:${name}`, tellPlayer);
    themes.disconnect();
    port?.close();
  };
}

export default { render };
