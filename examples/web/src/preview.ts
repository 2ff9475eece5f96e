// The right half of the page: the view, its clock, and who moves the player.
import { element, rounded } from "./dom";
import { type Listener, Playback } from "./playback";
import {
    type Driver,
    type Framing,
    LONGEST_SCENE,
    type Moment,
    type Opened,
    type Outline,
    type Picture,
    type Source,
    STEPS_A_SECOND,
} from "./protocol";
import { Search } from "./search";
import { Stage } from "./stage";
import { Steering } from "./steering";

const canvas = element<HTMLCanvasElement>("view");
const slider = element<HTMLInputElement>("time");
const debug = element<HTMLInputElement>("debug");
const rate = element<HTMLSelectElement>("rate");
const speed = element<HTMLInputElement>("speed");

const HINTS: Record<Driver, string> = {
    file: "Drag or arrow keys turn · scroll or + − zoom",
    user: "Arrow keys, W A S D or drag to steer · Shift is slower",
    ghost: "The ghost plays the path that the search found",
};

export interface Hearer {
    opened(result: Opened, isNewFile: boolean): void;
    /** The world has refused a shot that the rehearsal did not reach. */
    refused(outline: Outline): void;
    failed(error: Error): void;
    cannotPaint(error: Error): void;
}

export class Preview implements Listener {
    time = 0;
    private readonly stage = new Stage(
        canvas,
        () => this.redraw(),
        () => this.schedule(),
        (error) => this.hearer.cannotPaint(error),
    );
    private readonly steering = new Steering(canvas, this.stage);
    private readonly playback: Playback;
    private readonly search: Search;
    /** The file that plays, and what is known of it. */
    private playing: { source: Source; outline: Outline } | null = null;
    /** Set until a new file plays, which gets its own camera and clock. */
    private fresh: { time: number | null } | null = { time: null };
    private driver: Driver = "file";
    private ghost: Uint8Array = new Uint8Array(0);
    private isPlaying = false;
    private isDragging = false;
    private isStale = false;
    /** Whether the clock has run on since the last picture, as against being set. */
    private isLive = false;
    private lastFrame: number | null = null;
    private request = 0;

    constructor(
        module: WebAssembly.Module,
        private readonly hearer: Hearer,
    ) {
        this.playback = new Playback(module, this);
        this.search = new Search(module);
        this.connectClock();
        element("frame").onclick = () =>
            this.playing && this.stage.frame(this.playing.outline.view);
        element("steer").onclick = () => this.toggleSteering();
        element("dodge").onclick = () => this.dodge();
        speed.onchange = () => this.forgetGhost();
        debug.onchange = () => this.redraw();
        this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    }

    open(source: Source): void {
        this.playback.open(source);
    }

    /** The next file that plays is another attack. With a `time` it is shown paused there. */
    expectNewFile(time: number | null): void {
        this.fresh = { time };
    }

    opened(result: Opened, source: Source): void {
        const isNewFile = this.fresh !== null;
        if ("outline" in result) {
            this.adopt(source, result.outline);
        }
        // A worker that has read a file again has forgotten who drives.
        if ("outline" in result || !result.playsOn) {
            this.setDriver(this.driver);
        }
        this.hearer.opened(result, isNewFile);
    }

    wanted(): Moment | null {
        const { isStale, isLive } = this;
        this.isStale = this.isLive = false;
        const steering = isLive ? this.steering.take(this.speed) : null;
        return isStale && this.playing
            ? { time: this.time, eye: this.stage.eye, debug: debug.checked, steering }
            : null;
    }

    drawn(picture: Picture, asked: Moment): void {
        this.stage.show(picture);
        this.steering.player = picture.player;
        const counts = {
            bullets: picture.alive,
            hits: picture.hits,
            grazes: picture.grazes,
        };
        for (const [id, count] of Object.entries(counts)) {
            element(id).textContent = count.toLocaleString("en");
        }
        element("clock").textContent = `${picture.time.toFixed(2)} s`;
        slider.style.setProperty("--played", `${(100 * picture.time) / Number(slider.max)}%`);

        const outline = this.playing?.outline;
        if (outline && picture.refusal && !outline.refusal) {
            outline.refusal = picture.refusal;
            this.hearer.refused(outline);
        }
        // The clock waits while the worker catches up.
        if (picture.time < asked.time) {
            this.time = asked.steering ? picture.time : this.time;
            this.lastFrame = null;
            this.isStale = true;
        }
        this.schedule();
    }

    failed(error: Error): void {
        this.hearer.failed(error);
    }

    private get speed(): number {
        const usual = rounded(this.playing?.outline.playerSpeed ?? 1);
        if (!speed.value || !speed.checkValidity()) {
            speed.valueAsNumber = usual;
        }
        return speed.valueAsNumber;
    }

    private connectClock(): void {
        const actions = new Map<string, () => void>([
            [" ", () => this.togglePlaying()],
            [",", () => this.stepBy(-1)],
            [".", () => this.stepBy(1)],
        ]);
        element("play").onclick = () => this.togglePlaying();
        element("back").onclick = () => this.stepBy(-1);
        element("step").onclick = () => this.stepBy(1);
        canvas.addEventListener("keydown", (event) => {
            if (actions.has(event.key) && !event.ctrlKey && !event.metaKey) {
                event.preventDefault();
                actions.get(event.key)?.();
            }
        });
        slider.oninput = () => this.setTime(slider.valueAsNumber);
        for (const [target, type] of [
            [slider, "pointerdown"],
            [window, "pointerup"],
            [window, "pointercancel"],
        ] as const) {
            target.addEventListener(type, () => {
                this.isDragging = target === slider;
            });
        }
    }

    private adopt(source: Source, outline: Outline): void {
        const { fresh } = this;
        const asked = fresh?.time ?? null;
        outline.length = Math.max(outline.length, Math.min(asked ?? 0, LONGEST_SCENE));
        this.playing = { source, outline };
        this.fresh = null;
        this.steering.normal = outline.normal;
        slider.max = String(outline.length);
        this.search.clear();
        this.ghost = new Uint8Array(0);
        this.driver = this.driver === "user" && !fresh ? "user" : "file";
        if (fresh || needsNewCamera(outline.view, this.stage.framing)) {
            this.stage.frame(outline.view);
        }
        if (fresh) {
            element("clock").textContent = "";
            speed.valueAsNumber = rounded(outline.playerSpeed);
            this.setPlaying(this.isPlaying && asked === null);
        }
        if (fresh || this.time > outline.length) {
            this.setTime(asked ?? outline.moment);
        }
    }

    /** A try of the user's always begins at the start. */
    private setDriver(driver: Driver): void {
        this.driver = driver;
        this.steering.setOn(driver === "user");
        element("steer").ariaPressed = String(driver === "user");
        element("hint").textContent = HINTS[driver];
        this.setTime(driver === "user" ? 0 : this.time);
        this.playback.setDriver(driver, this.ghost);
    }

    private toggleSteering(): void {
        const otherwise = this.ghost.length > 0 ? "ghost" : "file";
        this.setDriver(this.driver === "user" ? otherwise : "user");
        if (this.driver === "user") {
            this.setPlaying(true);
        }
    }

    private forgetGhost(): void {
        this.search.clear();
        if (this.ghost.length > 0) {
            this.ghost = new Uint8Array(0);
            this.setDriver(this.driver === "user" ? "user" : "file");
        }
    }

    private async dodge(): Promise<void> {
        const { playing } = this;
        const wasRunning = this.search.isRunning;
        this.forgetGhost();
        const ghost =
            playing &&
            !wasRunning &&
            (await this.search.run(playing.source, playing.outline, this.speed));
        if (ghost) {
            this.ghost = ghost;
            this.setTime(0);
            this.setDriver("ghost");
        }
    }

    private setTime(time: number): void {
        this.time = Math.min(Math.max(time, 0), this.playing?.outline.length ?? 0);
        this.isLive = false;
        this.lastFrame = null;
        slider.valueAsNumber = this.time;
        this.redraw();
    }

    private stepBy(steps: number): void {
        this.setPlaying(false);
        this.setTime((Math.ceil(this.time * STEPS_A_SECOND - 1e-6) + steps) / STEPS_A_SECOND);
        this.isLive = steps > 0;
    }

    private togglePlaying(): void {
        if (this.driver === "user" && this.time >= (this.playing?.outline.length ?? 0)) {
            this.setDriver("user");
        }
        this.setPlaying(!this.isPlaying);
    }

    private setPlaying(isPlaying: boolean): void {
        this.isPlaying = isPlaying;
        this.lastFrame = null;
        element("play").ariaLabel = isPlaying ? "Pause" : "Play";
        if (isPlaying && this.driver === "user") {
            canvas.focus();
        }
        this.schedule();
    }

    private redraw(): void {
        this.isStale = true;
        this.schedule();
    }

    private schedule(): void {
        this.request ||= requestAnimationFrame((now) => this.tick(now));
    }

    private tick(now: number): void {
        this.request = 0;
        const isWaiting = this.stage.render();
        // While either worker is busy, the clock gets at most one frame ahead of it.
        if (this.isPlaying && !this.isDragging && this.playing && !this.isStale) {
            this.run(Math.min((now - (this.lastFrame ?? now)) / 1000, 0.1), this.playing.outline);
            this.lastFrame = now;
        }
        if (!isWaiting) {
            this.playback.work();
        }
        if (this.isPlaying || (this.isStale && this.playing)) {
            this.schedule();
        }
    }

    /** At its end the scene starts over, but a try of the user's stops to show its score. */
    private run(seconds: number, { length }: Outline): void {
        const time = this.time + seconds * Number(rate.value);
        const isOver = time > length;
        this.setTime(isOver && this.driver !== "user" ? 0 : time);
        this.isLive = true;
        if (isOver && this.driver === "user") {
            this.setPlaying(false);
        }
    }
}

/**
 * Whether an edit has made the framing `a` out of `b` by changing the `preview`, or by changing so
 * much that the old camera would show little. Smaller changes are easier to judge if it stays.
 */
function needsNewCamera(a: Framing, b: Framing | null): boolean {
    if (!b || a.isGiven) {
        return JSON.stringify(a) !== JSON.stringify(b);
    }
    const apart = Math.hypot(...a.center.map((value, i) => value - b.center[i]));
    const turned = [a.yaw, a.pitch, ...a.up].join() !== [b.yaw, b.pitch, ...b.up].join();
    return turned || apart > b.radius / 2 || a.radius > 2 * b.radius || b.radius > 2 * a.radius;
}
