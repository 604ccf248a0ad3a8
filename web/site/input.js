// From the canvas's pointer, touch and key events to the viewer's.

/** @import { Send } from "./messages.js" */

/** More pixels than this for each of the page's would cost more than they show. */
const MOST_SCALE = 2;
const PIXELS_A_CLICK = 100;
/** The bits of `buttons`, in the order of `button`. */
const BUTTON_BITS = [1, 4, 2];

const scale = () => Math.min(devicePixelRatio, MOST_SCALE);

/** @type {(canvas: HTMLCanvasElement, send: Send) => void} */
export function watchInput(canvas, send) {
  /** @type {(name: string, isDown: boolean) => void} */
  const key = (name, isDown) => send({ kind: "key", name, isDown });
  watchPointers(canvas, send, key);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  watchKeys(canvas, send);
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

/**
 * The letter of a key that saves, undoes or redoes. On a layout with other letters, its place decides.
 * @type {(event: KeyboardEvent) => string | undefined}
 */
export function shortcutOf({ key, code, ctrlKey, metaKey, altKey }) {
  const letter = (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
  return (ctrlKey || metaKey) && !altKey && /^[szy]$/.test(letter) ? letter : undefined;
}

/** @type {(canvas: HTMLCanvasElement, send: Send) => void} */
function watchKeys(canvas, send) {
  /** What each key that is down meant when it was pressed. Shift may change that by its release. @type {Map<string, string>} */
  const held = new Map();
  canvas.addEventListener("blur", () => send({ kind: "unfocus" }));
  canvas.addEventListener("keydown", (event) => {
    const { key: name, code } = event;
    if (event.ctrlKey || event.metaKey ? shortcutOf(event) : /^(.|Arrow\w+|F1)$/.test(name)) event.preventDefault();
    if (event.repeat) return;
    held.set(code, name);
    send({ kind: "key", name, code, isDown: true });
  });
  canvas.addEventListener("keyup", ({ key, code }) => {
    send({ kind: "key", name: held.get(code) ?? key, code, isDown: false });
    held.delete(code);
  });
}

/**
 * One finger is the left button. Two are the right button, and their spread is the wheel.
 * @type {(canvas: HTMLCanvasElement, send: Send, key: (name: string, isDown: boolean) => void) => void}
 */
function watchPointers(canvas, send, key) {
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  let [buttons, spread] = [0, 0];

  /** @type {(now: number) => void} */
  const hold = (now) => {
    BUTTON_BITS.forEach((bit, button) => (buttons ^ now) & bit && key(`Button${button}`, Boolean(now & bit)));
    buttons = now;
  };

  /** @type {(event: PointerEvent) => void} */
  const follow = (event) => {
    const isTouch = event.pointerType === "touch";
    if (event.type === "pointerdown") {
      canvas.focus({ preventScroll: true });
      canvas.setPointerCapture(event.pointerId);
    }
    if (isTouch && event.buttons) fingers.set(event.pointerId, event);
    else fingers.delete(event.pointerId);

    const [first = event, second = first] = fingers.values();
    const wanted = isTouch ? Math.min(fingers.size, 2) : event.buttons;
    // A finger that comes or goes moves the middle, which must not count as a drag.
    if (isTouch && wanted !== buttons) hold(0);
    const [x, y] = [(first.offsetX + second.offsetX) / 2, (first.offsetY + second.offsetY) / 2];
    send({ kind: "point", x: x * scale(), y: y * scale() });
    hold(wanted);

    const apart = Math.hypot(first.offsetX - second.offsetX, first.offsetY - second.offsetY);
    if (apart && spread) send({ kind: "scroll", clicks: 8 * Math.log(apart / spread) });
    spread = apart;
  };
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    canvas.addEventListener(type, follow);
  }
}
