// The browser's half of a board: a transparent pane over the ipycanvas.
//
// It takes the pointer and the keys, moves what ipycanvas has painted, plays the sounds, speaks to
// a screen reader, and says when the kernel is not there. It draws no shape and knows no game.
// Each frame comes with a "plan"; live.py in this folder and in draw/ writes it.

const TAP_SLACK = 6; // pixels that a tap may wander before it is a drag
const DROP_MARGIN = 32; // a drag that ends further than this outside the board is called off
const DOUBLE_CLICK = 450; // milliseconds between the presses of a double click
const PATIENCE = 3000; // milliseconds without an answer before the board says so
const MAX_UNANSWERED = 6; // beyond this, only the latest position of a drag is sent
const CHUNK = 2 ** 18; // bytes of a file in one message, far below any server's limit

const RUN_AGAIN = "run the cells above this one, and then this one.";
const NOTICES = {
  gone: `The kernel has stopped, so this board is only a picture. To use it again, ${RUN_AGAIN}`,
  offline: `The connection to the kernel is lost. If it does not come back, reload the page, ${RUN_AGAIN}`,
  // A kernel in the page cannot be lost, but in some browsers it cannot answer while it thinks.
  busy: "It is thinking, or a cell is running. If that never ends, choose Kernel → Restart Kernel.",
  silent:
    "The kernel is not answering. If a cell is running, the board goes on when that ends or is " +
    `interrupted. If not, restart the kernel, ${RUN_AGAIN}`,
};
// Hertz and seconds for each note.
const TUNES = {
  select: [[880, 0.05]],
  move: [[330, 0.08]],
  win: [[523, 0.12], [659, 0.12], [784, 0.12], [1047, 0.35]],
};

function element(tag, className, attributes = {}) {
  const made = document.createElement(tag);
  made.className = className;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// Messages to the kernel, and the notice that shows when they go unanswered. There is no
// heartbeat, which would keep Binder from ending an idle kernel.
class Link {
  constructor({ model, root, pane, clock, signal, on }) {
    Object.assign(this, { model, root, pane, clock, unanswered: 0, upload: null, gone: false, onAnswer: () => {} });
    this.notice = element("div", "pk-notice", { role: "alert" });
    pane.append(this.notice);
    this.kernel = model.widget_manager.kernel; // some editors do not offer it
    const watch = (source, listener) => {
      source?.connect(listener);
      signal.addEventListener("abort", () => source?.disconnect(listener));
    };
    watch(this.kernel?.disposed, () => this.end());
    watch(this.kernel?.statusChanged, (_, status) => {
      if (["restarting", "autorestarting", "terminating", "dead"].includes(status)) this.end();
    });
    watch(this.kernel?.connectionStatusChanged, (_, status) => {
      if (status !== "connected") return this.show("offline");
      [this.unanswered, this.upload] = [0, null];
      this.ask({ event: "ready", fresh: true }); // frames may have been lost meanwhile
    });
    // A page that is being closed is hidden first.
    on(document, "visibilitychange", () => (document.hidden ? this.tell({ event: "away" }) : this.ask({ event: "ready" })));
    signal.addEventListener("abort", () => this.stop());
  }

  tell(message, buffers) {
    if (!this.gone) this.model.send(message, undefined, buffers);
  }

  // Send something that the kernel answers at once.
  ask(message, buffers) {
    this.tell(message, buffers);
    if (this.unanswered++ === 0) this.wait();
  }

  ping() {
    if (this.unanswered === 0 && !document.hidden) this.ask({ event: "ping" });
  }

  // A board that was changing by itself and has gone quiet may have lost its kernel.
  expectFrame(expected) {
    clearTimeout(this.quiet);
    if (expected) this.quiet = setTimeout(() => this.ping(), 1500);
  }

  wait() {
    clearTimeout(this.timer);
    const offline = () => this.kernel && this.kernel.connectionStatus !== "connected";
    const patience = this.upload ? 10 * PATIENCE : PATIENCE; // a part of a file is a long message
    const quiet = this.model.get("is_in_page") ? "busy" : "silent";
    this.timer = setTimeout(() => this.show(offline() ? "offline" : quiet), patience);
  }

  answered() {
    clearTimeout(this.timer);
    this.unanswered = Math.max(0, this.unanswered - 1);
    if (this.upload && --this.upload.left <= 0) this.upload = null;
    if (this.unanswered) this.wait();
    this.show(null);
    this.onAnswer();
  }

  show(kind) {
    const { name, parts, left } = this.upload ?? {};
    const progress = this.upload ? `Sending ${name}: ${Math.floor(100 * (1 - left / parts))}%` : "";
    if (!this.gone) this.notice.textContent = NOTICES[kind] ?? progress;
  }

  end() {
    this.show("gone");
    this.clock.stop();
    this.stop();
    // Keys would reach the notebook if the focus were lost with the controls.
    if (this.root.contains(document.activeElement)) this.pane.focus({ preventScroll: true });
    for (const form of this.root.querySelectorAll(".pk-form")) form.inert = true;
  }

  stop() {
    this.gone = true;
    clearTimeout(this.timer);
    clearTimeout(this.quiet);
  }
}

// The layers above the canvas, in the scene's own pixels.
class Stage {
  constructor({ pane, canvas, signal }) {
    Object.assign(this, { pane, canvas, width: 1, held: [] });
    this.layers = element("div", "pk-stage");
    this.preview = element("div", "pk-stage");
    pane.prepend(this.layers, this.preview);
    const observer = new ResizeObserver(() => this.fit());
    observer.observe(pane);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  get scale() {
    return this.pane.clientWidth / this.width;
  }

  fit() {
    this.layers.style.transform = this.preview.style.transform = `scale(${this.scale})`;
  }

  show(plan, sheet) {
    if (plan.width !== this.width) {
      this.width = plan.width;
      this.fit();
    }
    this.held = [];
    this.layers.replaceChildren(...plan.layers.map((layer) => this.layer(layer, plan, sheet)));
  }

  layer({ cut, box, path, held }, plan, sheet) {
    const copy = Stage.copy(sheet, cut, box);
    const placed = ([x, y, scaleX, scaleY]) =>
      `translate(${x}px, ${y}px) scale(${scaleX}, ${scaleY}) translate(${box[0]}px, ${box[1]}px)`;
    copy.style.transform = placed(path.at(-1));
    if (path.length > 1) {
      const keyframes = path.map((at, i) => ({ transform: placed(at), offset: plan.shares[i] }));
      copy.animate(keyframes, 1000 * plan.seconds);
    }
    if (held) this.held.push(copy);
    return copy;
  }

  // Until the kernel has sent a dragged thing as a layer, a copy cut from the canvas stands in.
  lift(grip) {
    const sharpness = this.canvas.width / this.width;
    const veils = [];
    this.copies = grip.boxes.map((box) => {
      const veil = element("div", "pk-veil");
      const copy = Stage.copy(this.canvas, box.map((length) => length * sharpness), box);
      veil.style.cssText = copy.style.cssText += `transform: translate(${box[0]}px, ${box[1]}px)`;
      veils.push(veil);
      return copy;
    });
    this.preview.replaceChildren(...veils, ...this.copies);
  }

  dropPreview() {
    this.copies = null;
    this.preview.replaceChildren();
  }

  static copy(source, [left, top, wide, high], [, , width, height]) {
    const copy = element("canvas", "", { width: Math.ceil(wide), height: Math.ceil(high) });
    copy.getContext("2d").drawImage(source, left, top, wide, high, 0, 0, wide, high);
    copy.style.cssText = `width: ${width}px; height: ${height}px;`;
    return copy;
  }

  static shift(layers, [dx, dy]) {
    for (const layer of layers ?? []) layer.style.translate = `${dx}px ${dy}px`;
  }
}

// One mouse, finger or pen. A press has an id, by which a late frame is matched to its own drag.
class Pointer {
  constructor({ pane, link, stage, on }) {
    Object.assign(this, { pane, link, stage, grips: [], press: null, recent: [], shown: null });
    link.onAnswer = () => this.sendDrag();
    on(pane, "pointerdown", (event) => this.down(event));
    on(pane, "pointermove", (event) => this.move(event));
    on(pane, "pointerup", (event) => this.move(event) && this.end(this.press.away ? "cancel" : "up"));
    on(pane, "pointercancel", (event) => this.owns(event) && this.end("cancel"));
    on(pane, "lostpointercapture", (event) => this.owns(event) && this.end("cancel"));
    on(pane, "mousedown", (event) => event.preventDefault()); // whose own focusing would scroll
    on(pane, "contextmenu", (event) => this.press && event.preventDefault()); // a finger at rest
  }

  owns(event) {
    return this.press?.pointerId === event.pointerId;
  }

  place(event) {
    const { left, top, right, bottom } = this.pane.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    const away = Math.max(left - x, x - right, top - y, y - bottom) > DROP_MARGIN;
    const scale = (right - left) / this.stage.width;
    return { x: (x - left) / scale, y: (y - top) / scale, away };
  }

  down(event) {
    // On a Mac, Ctrl and a click is the secondary button.
    if (event.button !== 0 || event.ctrlKey || !event.isPrimary || this.press) return;
    this.pane.focus({ preventScroll: true });
    if (this.link.gone || !this.pane.classList.contains("pk-takes-pointer")) return;
    this.pane.setPointerCapture(event.pointerId);
    const { x, y } = this.place(event);
    const covers = ([left, top, wide, high]) => x >= left && x < left + wide && y >= top && y < top + high;
    const grip = this.grips.findLast(({ boxes }) => boxes.some(covers));
    const [id, last] = [Date.now(), this.recent.at(-1)];
    const repeated = Boolean(last) && id - last.id < DOUBLE_CLICK && Math.hypot(x - last.x, y - last.y) < TAP_SLACK;
    this.press = { id, pointerId: event.pointerId, from: [x, y], x, y, dx: 0, dy: 0, grip, repeated };
    this.recent = [...this.recent.slice(-3), this.press];
    this.send("down");
  }

  move(event) {
    if (!this.owns(event)) return false;
    const press = Object.assign(this.press, this.place(event));
    [press.dx, press.dy] = [press.x - press.from[0], press.y - press.from[1]];
    const begins = !press.dragged && Math.hypot(press.dx, press.dy) > TAP_SLACK;
    if (begins) {
      press.dragged = true;
      this.previewed = press.grip ? press : null;
      press.grip ? this.stage.lift(press.grip) : this.stage.dropPreview();
    }
    // The kernel hears of a gripped thing's drag once, and then nothing until it is let go.
    press.unsent ||= event.type === "pointermove" && (begins || !press.grip);
    this.sendDrag();
    this.follow();
    return true;
  }

  sendDrag() {
    if (this.press?.unsent && this.link.unanswered < MAX_UNANSWERED) {
      this.press.unsent = false;
      this.send("drag");
    }
  }

  end(kind) {
    if (!this.press) return;
    this.press.away = kind === "cancel";
    this.follow();
    this.send(kind);
    this.press = null;
    this.grips = []; // they may be out of date until the next frame
  }

  send(kind) {
    const { id, x, y, dx, dy, dragged = false, repeated } = this.press;
    this.link.ask({ event: "pointer", press: id, pointer: { kind, x, y, dx, dy, dragged, repeated } });
  }

  planned(plan) {
    this.grips = plan.grips;
    this.shown = plan.held ? this.recent.find(({ id }) => id === plan.press) : null;
    if (this.shown) this.shown.grip = plan.held;
    if (this.previewed && plan.press >= this.previewed.id) {
      if (!plan.held) this.previewed.grip = null;
      this.previewed = null;
      this.stage.dropPreview();
    }
    this.follow();
  }

  follow() {
    if (this.previewed) Stage.shift(this.stage.copies, Pointer.offset(this.previewed));
    if (this.shown) Stage.shift(this.stage.held, Pointer.offset(this.shown));
  }

  // The point on the grip's tracks that is nearest to the pointer. Far outside, it goes home.
  static offset({ dx, dy, away, grip }) {
    if (away) return [0, 0];
    const clamp = (value, a, b) => Math.min(Math.max(value, Math.min(a, b)), Math.max(a, b));
    const points = grip.tracks.map(([[x0, y0], [x1, y1]]) => [clamp(dx, x0, x1), clamp(dy, y0, y1)]);
    const distance = ([x, y]) => Math.hypot(x - dx, y - dy);
    return points.sort((a, b) => distance(a) - distance(b))[0] ?? [dx, dy];
  }
}

// The time after the status. It runs here, so that the kernel has nothing to say while it does.
class Clock {
  constructor({ root, signal }) {
    Object.assign(this, { root, face: element("span", "pk-clock") });
    signal.addEventListener("abort", () => this.stop());
  }

  set([seconds, runsFor]) {
    this.stop();
    this.root.querySelector(".pk-status")?.append(this.face);
    const began = performance.now();
    const tick = () => {
      const passed = Math.min((performance.now() - began) / 1000, runsFor);
      const whole = Math.floor(seconds + passed);
      this.face.textContent = `  ·  ${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
      if (passed < runsFor) this.timer = setTimeout(tick, 1010 - 1000 * ((seconds + passed) % 1));
    };
    tick();
  }

  stop() {
    clearTimeout(this.timer);
  }
}

function isChord(event) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  const isAltGr = event.getModifierState?.("AltGraph");
  return (hasModifier && !isAltGr) || (event.shiftKey && event.key === "Enter");
}

// To run a board's cell again ends its game. So Jupyter is not told when a board is touched, and
// the cell that was next to run stays so. If that is the board's own, Shift+Enter only moves on.
function keepCellUnselected({ root, on }) {
  for (const type of ["mousedown", "focusin"]) on(root, type, (event) => event.stopPropagation());
  // On hearing a key, a notebook takes the focus to its selected cell. So a chord such as Ctrl+S
  // goes round the notebook, unless it is one that runs a cell.
  on(root, "keydown", (event) => {
    const outside = root.closest(".jp-Notebook")?.parentElement;
    if (!outside || (event.key === "Enter" && isChord(event))) return;
    event.stopPropagation();
    if (isChord(event) && !outside.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
  const onKey = (event) => {
    const cell = root.contains(event.target) && root.closest(".jp-Cell.jp-mod-active");
    if (!cell || event.key !== "Enter" || !event.shiftKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    cell.nextElementSibling?.focus();
  };
  on(window, "keydown", onKey, { capture: true });
}

// Chords are Jupyter's and plain keys are the board's, wherever in the board the focus is.
function takeKeys({ root, pane, link, pointer, on }, isAsking) {
  const onKey = (event) => {
    // Jupyter sends a copy of a key that began one of its sequences, and that is no KeyboardEvent.
    if (!root.contains(event.target) || !(event instanceof KeyboardEvent)) return;
    const { key, target } = event;
    target.toggleAttribute("data-lm-suppress-shortcuts", !isChord(event));
    if (isChord(event) || /^(Tab|Page.*|F\d+|Shift|CapsLock)$/.test(key)) return;
    const isAnswer = isAsking() && /^[yn]$/i.test(key); // a menu may have raised the question
    if (target !== pane && key !== "Escape" && !isAnswer) return;
    event.preventDefault();
    pane.focus({ preventScroll: true });
    if (key === "Escape") pointer.end("cancel");
    if (key === "?") link.ask({ event: "read" });
    else link.ask({ event: "key", key: key.length === 1 ? key.toLowerCase() : key });
  };
  on(window, "keydown", onKey, { capture: true }); // before Notebook 7, which takes keys early
}

// A used control hands the keys back to the board, as it may be about to be disabled or removed.
function mindControls({ root, pane, canvas, link, on }) {
  const focus = () => pane.focus({ preventScroll: true });
  let byPointer = false;
  on(root, "pointerdown", () => (byPointer = true), { capture: true });
  on(root, "keydown", () => (byPointer = false), { capture: true });
  on(root, "pointerenter", () => link.ping());
  on(root, "click", ({ target }) => {
    if (target.closest("button, input[type=checkbox]")) {
      focus();
      link.ping();
    }
  });
  on(root, "change", ({ target }) => {
    if (target.matches("select") && byPointer) focus(); // by keyboard, the choice may not be over
    link.ping();
  });
  // A press on a disabled button or on the text would leave the keys to the notebook.
  on(root, "pointerup", () => {
    if (!root.contains(document.activeElement) && getSelection().isCollapsed) focus();
  }, { capture: true });
  on(root, "focusin", ({ target }) => {
    if (target === canvas) focus();
    if (target.matches("input[type=text]")) target.select(); // ready to be copied or replaced
  });
}

// The size of a file is checked here: too large a message would end the connection.
function uploadFrom(button, { accept, bytes }, link) {
  const input = element("input", "", { type: "file", accept });
  input.onchange = async () => {
    const [file] = input.files;
    const about = { event: "file", label: button.textContent.trim(), name: file.name, size: file.size };
    if (file.size > bytes || file.size === 0) return link.ask({ ...about, at: 0 });
    const parts = Math.ceil(file.size / CHUNK);
    link.upload = { name: file.name, parts, left: parts };
    link.show(null);
    for (let at = 0; at < file.size; at += CHUNK) {
      link.ask({ ...about, at }, [await file.slice(at, at + CHUNK).arrayBuffer()]);
    }
  };
  input.click();
}

// Safari lets a page make sound only if that began in the handler of a click or a key.
function unlockSound() {
  window.puzzlekitAudio ??= new AudioContext();
  window.puzzlekitAudio.resume().catch(() => {});
}

function playSound(name) {
  const audio = window.puzzlekitAudio;
  if (audio?.state !== "running") return; // notes given to a locked context would pile up
  let at = audio.currentTime;
  for (const [frequency, seconds] of TUNES[name] ?? []) {
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.25, at + 0.004);
    volume.gain.linearRampToValueAtTime(0, at + seconds);
    const note = new OscillatorNode(audio, { frequency });
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop((at += seconds));
  }
}

// Resolves when the browser has put the page on the screen, or soon anyway.
function onScreen() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

async function unpack(packed) {
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  return new DataView(await new Response(stream).arrayBuffer());
}

async function start(model, pane, root, signal) {
  const on = (target, type, listener, options) => target.addEventListener(type, listener, { signal, ...options });
  const getModel = (id) => model.widget_manager.get_model(id);
  const [manager, canvasModel] = await Promise.all([model.get("manager"), model.get("canvas")].map(getModel));
  const canvas = root.querySelector(".pk-frame > canvas");
  canvas.tabIndex = -1;
  canvas.setAttribute("aria-hidden", "true");

  const board = { model, root, pane, canvas, signal, on };
  const clock = (board.clock = new Clock(board));
  const link = (board.link = new Link(board));
  const stage = (board.stage = new Stage(board));
  const pointer = (board.pointer = new Pointer(board));
  let latest = { uploads: {} }; // the plan of the frame on show
  keepCellUnselected(board);
  takeKeys(board, () => latest.asks);
  mindControls(board);

  const speech = element("div", "pk-unseen", { role: "status", "aria-live": "polite" });
  const read = element("button", "pk-unseen");
  read.textContent = "Read the position";
  root.append(speech, read);
  on(read, "click", () => link.ask({ event: "read" }));
  const onAnswer = ({ say }) => {
    link.answered();
    if (say) speech.replaceChildren(say);
  };

  on(root, "click", ({ target }) => {
    const button = target.closest(".pk-upload");
    if (button) uploadFrom(button, latest.uploads[button.textContent.trim()], link);
  });
  for (const type of ["click", "keydown", "pointerup"]) {
    // The click that ticks Sound comes before the kernel knows of it.
    on(root, type, ({ target }) => (latest.audible || target.checked) && unlockSound());
  }

  // Frames wait in ipycanvas's queue, so that one's layers are up before the next paints the sheet.
  const onFrame = ({ plan, ...header }, [packed, ...buffers]) => {
    const show = async () => {
      await manager.onCommand(header, [await unpack(packed), ...buffers]);
      if (plan.layers) stage.show(plan, plan.sheet && (await getModel(plan.sheet)).canvas);
      pointer.planned(plan);
      if (plan.clock) clock.set(plan.clock);
      const isNews = plan.spoken !== latest.spoken;
      if (isNews) speech.replaceChildren(plan.spoken);
      root.querySelector(".pk-error")?.setAttribute("role", "alert");
      playSound(plan.sound);
      link.expectFrame(plan.goes_on);
      latest = plan;
      requestAnimationFrame(() => link.tell({ event: "shown", frame: plan.frame }));
      // Two moves that the network delivers together must not share one frame of the screen.
      if (isNews && plan.goes_on && !document.hidden) await onScreen();
    };
    manager.currentProcessing = manager.currentProcessing.then(() => show().catch(console.error));
  };
  const onResize = () => link.ask({ event: "ready" }); // it wipes the canvas, perhaps after its frame
  for (const [source, event, listener] of [
    [canvasModel, "msg:custom", (message, buffers) => (message.plan ? onFrame : onAnswer)(message, buffers)],
    [canvasModel, "change:width change:height", onResize],
  ]) {
    source.on(event, listener);
    signal.addEventListener("abort", () => source.off(event, listener));
  }
  link.ask({ event: "ready", fresh: true });
}

function render({ model, el: pane }) {
  const life = new AbortController();
  pane.classList.add("pk-overlay");
  pane.classList.toggle("pk-takes-pointer", model.get("takes_pointer"));
  pane.tabIndex = 0;
  pane.setAttribute("role", "application");
  pane.setAttribute("aria-label", "Board. Press the question mark to hear the position.");
  // The still picture is hidden for just as long as this live one is on the page.
  const style = element("style", "");
  style.textContent = `.${model.get("poster")} {display: none}`;
  pane.append(style);

  // This pane is made before it is put inside its board.
  const startInBoard = () => {
    const root = pane.closest(".pk-live");
    if (life.signal.aborted) return;
    if (root?.querySelector(".pk-frame > canvas")) start(model, pane, root, life.signal);
    else setTimeout(startInBoard, 20);
  };
  startInBoard();
  return () => life.abort();
}

// JupyterLab swaps the tab's icon at each message from a board, and fetches it again each time,
// which can fill a slow link. Copies that are held in the page need no fetching.
function keepTabIcons() {
  document.querySelectorAll("link.favicon:not([data-kept])").forEach(async (link) => {
    link.dataset.kept = "";
    const reply = await fetch(link.href).catch(() => null);
    if (reply?.ok) link.href = URL.createObjectURL(await reply.blob());
  });
}

// After a reload, ipywidgets waits two seconds for a model. If the page is busy just then, it says
// "model not found" although the model has come. So for a while, look for that and mend it.
function initialize({ model }) {
  keepTabIcons();
  const manager = model.widget_manager;
  const failure = `.jp-OutputArea-child:has(.${model.get("poster")}) + * > .jupyter-widgets:not(:has(*))`;
  let looks = 20;
  const timer = setInterval(async () => {
    const output = document.querySelector(failure);
    if (output || --looks === 0) clearInterval(timer);
    if (!output) return;
    const { luminoWidget } = await manager.create_view(await manager.get_model(model.get("board")));
    output.replaceChildren();
    luminoWidget.constructor.attach(luminoWidget, output);
  }, 500);
  return () => clearInterval(timer);
}

export default { initialize, render };
