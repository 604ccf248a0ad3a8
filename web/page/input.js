// From the canvas's pointer, touch and key events to the viewer's.

/** @import { Send } from "./messages.js" */

/** More pixels than this for each of the page's would cost more than they show. */
const MOST_SCALE = 2;
const PIXELS_A_CLICK = 100;
/** The bits of `buttons`, in the order of `button`. */
const BUTTON_BITS = [1, 4, 2];
/** In the page's pixels. A finger counts only once it has gone this far or is lifted, since a second may be coming. */
const FINGER_SLOP = 10;
const POINTER_EVENTS = /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"]);

const scale = () => Math.min(devicePixelRatio, MOST_SCALE);

/** @type {(canvas: HTMLCanvasElement, send: Send, toggleHelp: (isShown?: boolean) => void) => void} */
export function watchInput(canvas, send, toggleHelp) {
  watchMouse(canvas, send);
  watchFingers(canvas, send);
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  watchKeys(canvas, send, toggleHelp);
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const perClick = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_A_CLICK : 3;
      send({ kind: "scroll", clicks: -event.deltaY / perClick });
    },
    { passive: false },
  );
  const resize = () => {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * scale()));
    send({ kind: "resize", width, height, scale: scale() });
  };
  new ResizeObserver(resize).observe(canvas);
  resize();
}

/** On a layout with other letters, a key's place decides. @type {(event: KeyboardEvent) => string} */
const letterOf = ({ key, code }) => (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();

/** The command of a key that works in the text too. @type {(event: KeyboardEvent) => string | undefined} */
function shortcutOf(event) {
  /** @type {Record<string, string>} */
  const commands = { s: "save", z: event.shiftKey ? "redo" : "undo", y: "redo" };
  return (event.ctrlKey || event.metaKey) && !event.altKey ? commands[letterOf(event)] : undefined;
}

/**
 * The picture gets the keys that nothing else on the page wants.
 * @type {(canvas: HTMLCanvasElement, send: Send, toggleHelp: (isShown?: boolean) => void) => void}
 */
function watchKeys(canvas, send, toggleHelp) {
  /** What each key that is down meant when it was pressed. Shift may change that by its release. @type {Map<string, string>} */
  const held = new Map();
  addEventListener("blur", () => send({ kind: "unfocus" }));
  document.addEventListener("keydown", (event) => {
    const [{ key: name, code, target }, shortcut] = [event, shortcutOf(event)];
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (shortcut) {
      event.preventDefault();
      return send({ kind: "command", name: shortcut });
    }
    const isTaken = target instanceof Element && target.closest(name === " " ? "#text, dialog, button" : "#text, dialog");
    if (isTaken || (!isPlain && getSelection()?.toString())) return;
    if (isPlain && /^(.|Arrow\w+|F1|Backspace)$/.test(name)) event.preventDefault();
    if (event.repeat) return;
    if (isPlain && /^(h|f1)$/.test(letterOf(event))) return toggleHelp();
    if (name === "Escape") toggleHelp(false);
    // A page has nothing to quit, and the browser's own shortcuts are not the viewer's.
    if (!isPlain && name.length === 1 && letterOf(event) !== "c") return;
    held.set(code, name);
    send({ kind: "key", name, code, isDown: true });
  });
  document.addEventListener("keyup", ({ code }) => {
    const name = held.get(code);
    if (name) send({ kind: "key", name, code, isDown: false });
    held.delete(code);
  });
}

/** @type {(send: Send, ...pointers: PointerEvent[]) => void} */
function pointAtMiddle(send, first, second = first) {
  const [x, y] = [first.offsetX + second.offsetX, first.offsetY + second.offsetY].map((sum) => (sum / 2) * scale());
  send({ kind: "point", x, y });
}

/** @type {(canvas: HTMLCanvasElement, send: Send) => void} */
function watchMouse(canvas, send) {
  let buttons = 0;
  for (const type of POINTER_EVENTS) {
    canvas.addEventListener(type, (event) => {
      if (event.pointerType === "touch") return;
      pointAtMiddle(send, event);
      BUTTON_BITS.forEach((bit, button) => {
        if ((buttons ^ event.buttons) & bit) send({ kind: "key", name: `Button${button}`, isDown: !(buttons & bit) });
      });
      buttons = event.buttons;
    });
  }
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || send({ kind: "leave" }));
}

/**
 * One finger is the left button. Two are the right button, and their spread is the wheel.
 * @type {(canvas: HTMLCanvasElement, send: Send) => void}
 */
function watchFingers(canvas, send) {
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  /** A gesture that is over takes no notice of the fingers that are left. @type {"over" | "waiting" | "one" | "two"} */
  let gesture = "over";
  /** @type {PointerEvent} */
  let start;
  /** @type {(button: number, isDown: boolean) => void} */
  const hold = (button, isDown) => send({ kind: "key", name: `Button${button}`, isDown });
  /** @type {(...pointers: PointerEvent[]) => number} */
  const apart = (first, second) => Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);

  /** @type {(event: PointerEvent) => void} */
  const follow = (event) => {
    const spread = gesture === "two" ? apart(...fingers.values()) : 0;
    const isLifted = event.type === "pointerup" || event.type === "pointercancel";
    if (isLifted) fingers.delete(event.pointerId);
    else fingers.set(event.pointerId, event);

    if (event.type === "pointerdown" && fingers.size === 1) [gesture, start] = ["waiting", event];
    if (gesture === "two" && fingers.size !== 2) {
      hold(2, false);
      gesture = "over";
    } else if (gesture !== "two" && (fingers.size === 2 || event.type === "pointercancel")) {
      send({ kind: "cancel" });
      send({ kind: "leave" });
      gesture = fingers.size === 2 ? "two" : "over";
      if (gesture === "two") hold(2, true);
    } else if (gesture === "waiting" && (isLifted || apart(start, event) > FINGER_SLOP)) {
      pointAtMiddle(send, start);
      hold(0, true);
      gesture = "one";
    }

    if (gesture === "one" && !isLifted) pointAtMiddle(send, event);
    if (gesture === "one" && isLifted) hold(0, false);
    if (gesture === "two") pointAtMiddle(send, ...fingers.values());
    if (gesture === "two" && spread) send({ kind: "scroll", clicks: 8 * Math.log(apart(...fingers.values()) / spread) });
    if (!fingers.size) send({ kind: "leave" });
  };
  POINTER_EVENTS.forEach((type) => canvas.addEventListener(type, (event) => event.pointerType === "touch" && follow(event)));
}
