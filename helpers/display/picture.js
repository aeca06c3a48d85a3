// An explorer's picture in JupyterLab. It asks picture.py for the frames that ahead.js wants.

const PATIENCE = 5000; // milliseconds of silence, after which a request may have been lost

/** A control's positions, numbered from 0. A value typed by hand may lie between two. */
function scaleOf(control) {
  const [labels, base, min, max, step] = ["_options_labels", "base", "min", "max", "step"].map(
    (name) => control.get(name),
  );
  if (labels) return { trait: "index", last: labels.length - 1, place: Number, value: Number };
  if (!step) return { trait: "value", last: 1, place: Number, value: Boolean };
  const tidy = (x) => (Number.isInteger(x) ? x : +x.toPrecision(12));
  const along = (place) => (Math.abs(min / step + place) < 1e-9 ? 0 : min + place * step);
  return {
    trait: "value",
    last: Math.floor((max - min) / step + 1e-9),
    place: (x) => +(((base ? Math.log(x) / Math.log(base) : x) - min) / step).toFixed(5),
    value: (place) => tidy(base ? base ** along(place) : along(place)),
  };
}

/** A control's value without the slider's rounding error: 0.3, not 0.30000000000000004. */
function exactly(control, scale) {
  const value = control.get(scale.trait);
  return Number.isInteger(scale.place(value)) ? scale.value(scale.place(value)) : value;
}

/** ipywidgets gives the play buttons only icons. */
function labelPlayButtons(explorer) {
  for (const play of explorer?.querySelectorAll(".widget-play") ?? []) {
    ["play / pause", "stop"].forEach((label, i) => (play.children[i].ariaLabel = label));
  }
}

/** Notebook 7 takes the arrow keys to move between cells, unless an element says otherwise. */
function leaveArrowsToSliders({ target, key }) {
  if (!target.matches?.(".widget-vbox:has(> .explorer-picture) .noUi-handle")) return;
  target.toggleAttribute("data-lm-suppress-shortcuts", key.startsWith("Arrow"));
}

async function render({ model, el }) {
  const controls = await Promise.all(
    model.get("controls").map((id) => model.widget_manager.get_model(id)),
  );
  const scales = controls.map(scaleOf);
  const position = () => controls.map((control, i) => exactly(control, scales[i]));
  let heardAt = 0;
  let waitingText = "Waiting for the kernel…";

  el.classList.add("explorer-picture");
  el.innerHTML = `<img draggable="false"><span role="status"></span><small></small><pre></pre>`;
  const [image, status, caption, text] = el.children;
  image.alt = caption.textContent = model.get("alt");
  caption.ariaHidden = "true"; // a screen reader has just read it as the image's text
  [image.width, image.height] = model.get("size");

  function send(request) {
    try {
      model.send(request);
    } catch {
      waitingText = "The kernel has stopped. Run the cell again.";
    }
  }

  const store = new FrameStore(scales, position, {
    ask(values, now) {
      if (!store.asked.size) heardAt = performance.now();
      send({ values, now });
    },
    hurry: (values) => send({ hurry: values }),
    drop: (frame) => URL.revokeObjectURL(frame.url),
    show(frame) {
      if (frame.url && image.src !== frame.url) image.src = frame.url;
      image.style.visibility = frame.url ? "" : "hidden"; // after an error
      text.textContent = frame.text;
    },
    waiting(waits) {
      el.classList.toggle("waiting", waits);
      status.textContent = waits ? waitingText : "";
    },
  });
  store.slow = !model.get("ahead");

  function receive({ values, text }, [jpeg]) {
    const url = jpeg?.byteLength && URL.createObjectURL(new Blob([jpeg], { type: "image/jpeg" }));
    heardAt = performance.now();
    store.receive(values, { url, text });
  }

  const listeners = controls.map((control, i) => {
    const moved = () => {
      store.touched = i;
      if (performance.now() - heardAt > PATIENCE) store.asked.clear();
      store.update();
    };
    control.on(`change:${scales[i].trait}`, moved);
    return () => control.off(null, moved);
  });
  const watcher = new IntersectionObserver((changes) => {
    store.ahead = changes.at(-1).isIntersecting;
    labelPlayButtons(el.closest(".widget-vbox"));
    store.update();
  });
  watcher.observe(el);
  const onKey = (event) => leaveArrowsToSliders(event);
  window.addEventListener("keydown", onKey, true);
  model.on("msg:custom", receive);
  model.on("change:ahead", () => {
    store.slow = !model.get("ahead");
    store.asked.clear(); // the kernel has dropped them
    store.update();
  });
  if (model.get("clickable")) {
    image.style.cursor = "crosshair";
    image.onclick = ({ offsetX, offsetY }) =>
      send({ click: [offsetX / image.clientWidth, 1 - offsetY / image.clientHeight] });
  }
  const first = model.get("first");
  receive(first, [first.jpeg]);

  return () => {
    watcher.disconnect();
    window.removeEventListener("keydown", onKey, true);
    listeners.forEach((stop) => stop());
    store.forget();
  };
}

export default { render };
