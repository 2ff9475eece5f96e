// Keys, mouse and touch on the view: they steer the player, or else turn the camera.

import type { Vector } from "./protocol";
import type { Stage } from "./stage";

/** Right and up, by the key's place on the keyboard. */
const DIRECTIONS = new Map<string, [number, number]>([
    ["ArrowLeft", [-1, 0]],
    ["ArrowRight", [1, 0]],
    ["ArrowUp", [0, 1]],
    ["ArrowDown", [0, -1]],
    ["KeyA", [-1, 0]],
    ["KeyD", [1, 0]],
    ["KeyW", [0, 1]],
    ["KeyS", [0, -1]],
]);
const ZOOMS = new Map([
    ["+", 0.85],
    ["=", 0.85],
    ["-", 1 / 0.85],
]);
const TURN = Math.PI / 24;
/** The share of its speed at which the player moves while Shift is held. */
const CAREFUL = 0.4;

export class Steering {
    /** Where the player is, and the normal of its plane. */
    player: Vector = [0, 0, 0];
    normal: Vector = [0, 0, 0];
    private isOn = false;
    private isCareful = false;
    private readonly held = new Set<string>();
    /** Keys that went down since the last goal. They count even if they are up again. */
    private readonly tapped = new Set<string>();
    /** Where the pointer leads the player, and how far a finger is from it. */
    private lead: Vector | null = null;
    private offset: Vector = [0, 0, 0];

    constructor(
        canvas: HTMLCanvasElement,
        private readonly stage: Stage,
    ) {
        canvas.addEventListener("keydown", (event) => this.press(event));
        canvas.addEventListener("keyup", (event) => {
            this.held.delete(event.code);
            this.isCareful = event.shiftKey;
        });
        canvas.addEventListener("blur", () => this.held.clear());
        canvas.addEventListener("pointerdown", (event) => this.grab(event));
        canvas.addEventListener("pointermove", (event) => this.lead && this.follow(event));
        for (const type of ["pointerup", "pointercancel"]) {
            canvas.addEventListener(type, () => {
                this.lead = null;
            });
        }
    }

    setOn(isOn: boolean): void {
        this.isOn = isOn;
        this.lead = null;
        this.tapped.clear();
        this.stage.allowTurning(!isOn);
    }

    /** Where the user sends the player now, and how fast; null if nowhere. */
    take(speed: number): { goal: Vector; speed: number } | null {
        let [right, up] = [0, 0];
        for (const code of new Set([...this.held, ...this.tapped])) {
            const [x, y] = DIRECTIONS.get(code) ?? [0, 0];
            right += x;
            up += y;
        }
        this.tapped.clear();
        const goal = right || up ? this.stage.farToward(this.player, right, up) : this.lead;
        return this.isOn && goal ? { goal, speed: speed * (this.isCareful ? CAREFUL : 1) } : null;
    }

    private press(event: KeyboardEvent): void {
        const direction = DIRECTIONS.get(event.code);
        const zoom = ZOOMS.get(event.key);
        this.isCareful = event.shiftKey;
        if (event.ctrlKey || event.metaKey || event.altKey || !(direction || zoom)) {
            return;
        }
        event.preventDefault();
        if (direction && this.isOn) {
            this.held.add(event.code);
            this.tapped.add(event.code);
        } else {
            const [right, up] = direction ?? [0, 0];
            this.stage.orbit(TURN * right, TURN * up, zoom ?? 1);
        }
    }

    /** A finger would hide the player, so it drags the player from wherever it lands. */
    private grab(event: PointerEvent): void {
        const at = this.stage.pointerOn(event, this.player, this.normal);
        if (this.isOn && event.isPrimary && event.button === 0 && at) {
            const isFinger = event.pointerType === "touch";
            this.offset = at.map((value, i) => (isFinger ? this.player[i] - value : 0)) as Vector;
            this.follow(event);
        }
    }

    private follow(event: PointerEvent): void {
        const at = event.isPrimary && this.stage.pointerOn(event, this.player, this.normal);
        if (at) {
            this.lead = at.map((value, i) => value + this.offset[i]) as Vector;
        }
    }
}
