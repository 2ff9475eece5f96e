// Keeps a worker playing the newest file, and asks it for one picture at a time.
import { Engine, Interrupted } from "./engine";
import type { Driver, Moment, Opened, Picture, Source } from "./protocol";

/** A new file waits this many milliseconds for a busy worker, and then replaces it. */
const PATIENCE = 700;

export interface Listener {
    opened(result: Opened, source: Source): void;
    /** What to draw now, or null if the last picture is still right. */
    wanted(): Moment | null;
    drawn(picture: Picture, asked: Moment): void;
    failed(error: Error): void;
}

export class Playback {
    private readonly engine: Engine;
    private waiting: Source | null = null;
    private lastGood: Source | null = null;
    private driver: [Driver, Uint8Array] | null = null;
    private isBusy = false;
    private watchdog = 0;

    constructor(
        module: WebAssembly.Module,
        private readonly listener: Listener,
    ) {
        this.engine = new Engine(module);
    }

    /** After a mistake, the last good file plays on. */
    open(source: Source): void {
        this.waiting = source;
        if (this.isBusy) {
            this.watchdog ||= window.setTimeout(() => this.engine.stop(), PATIENCE);
        }
        this.work();
    }

    /** Starts the scene over. `ghost` is a verdict's waypoints, or empty. */
    setDriver(driver: Driver, ghost: Uint8Array): void {
        this.driver = [driver, ghost];
        this.work();
    }

    /** Gives the worker its next job, unless it has one. Call it once a frame. */
    async work(): Promise<void> {
        if (this.isBusy) {
            return;
        }
        this.isBusy = true;
        try {
            await this.nextJob();
        } catch (error) {
            if (!(error instanceof Interrupted)) {
                this.listener.failed(error as Error);
            }
        }
        clearTimeout(this.watchdog);
        this.watchdog = 0;
        this.isBusy = false;
        if (this.waiting || this.driver) {
            this.work();
        }
    }

    private async nextJob(): Promise<void> {
        const { waiting, driver } = this;
        if (waiting) {
            this.waiting = null;
            const result = await this.engine.call("open", waiting);
            if ("outline" in result) {
                this.lastGood = waiting;
            } else if (!result.playsOn && this.lastGood) {
                await this.engine.call("open", this.lastGood);
            }
            if (!this.waiting) {
                this.listener.opened(result, waiting);
            }
        } else if (driver) {
            this.driver = null;
            await this.engine.call("setDriver", ...driver);
        } else {
            const moment = this.listener.wanted();
            const picture = moment && (await this.engine.call("draw", moment));
            if (moment && picture && !this.driver) {
                this.listener.drawn(picture, moment);
            }
        }
    }
}
