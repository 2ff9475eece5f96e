// Searches for a way through in a worker of its own, and shows how that goes.
import { element, rounded } from "./dom";
import { Engine, Interrupted } from "./engine";
import { type Outline, type Source, STEPS_A_SECOND, type Verdict } from "./protocol";

const button = element<HTMLButtonElement>("dodge");
const message = element("verdict");
const chart = element("clearances");

export class Search {
    isRunning = false;
    private readonly engine: Engine;

    constructor(module: WebAssembly.Module) {
        this.engine = new Engine(module);
    }

    /** Returns the waypoints of the best try, or null if the search was stopped. */
    async run(source: Source, outline: Outline, speed: number): Promise<Uint8Array | null> {
        this.clear();
        this.setRunning(true);
        say("Searching…");
        try {
            const opened = await this.engine.call("open", source);
            if ("mistake" in opened) {
                throw new Error(opened.mistake.message);
            }
            for (;;) {
                const verdict = await this.engine.call("dodge", speed, outline.length);
                say(describe(verdict, outline, speed));
                if (verdict.isOver) {
                    plot(verdict, outline);
                    this.engine.stop();
                    this.setRunning(false);
                    return verdict.waypoints;
                }
            }
        } catch (error) {
            if (!(error instanceof Interrupted)) {
                this.clear();
                say(`The search failed: ${(error as Error).message}`);
            }
            return null;
        }
    }

    /** Stops the search, and takes its result off the page. */
    clear(): void {
        this.engine.stop();
        this.setRunning(false);
        say("");
        chart.setAttribute("points", "");
    }

    private setRunning(isRunning: boolean): void {
        this.isRunning = isRunning;
        button.textContent = isRunning ? "Stop searching" : "Find a way through";
    }
}

function say(text: string): void {
    message.textContent = text;
    message.hidden = text === "";
}

function describe(verdict: Verdict, outline: Outline, speed: number): string {
    const lasted = `${verdict.lasted.toFixed(2)} of ${rounded(outline.length)} s`;
    if (!verdict.isOver) {
        const state = verdict.isFound ? "found a way, and widening it" : `best try ${lasted}`;
        return `Searching, ${Math.floor(100 * verdict.progress)}%: ${state}`;
    }
    const terms = `at speed ${speed}${outline.hasBounds ? "" : ", within the view"}`;
    if (!verdict.isFound) {
        return `No way found ${terms}. The best try lasted ${lasted}. This is a search and no proof.`;
    }
    const clearance = Number.isFinite(verdict.narrowest)
        ? `Narrowest clearance: ${rounded(verdict.narrowest)} at ${verdict.narrowestAt.toFixed(2)} s.`
        : "Nothing can hit the player.";
    const warning = outline.refusal ? " Shots that the page refused are left out." : "";
    return `Dodgeable for ${rounded(outline.length)} s ${terms}. ${clearance}${warning}`;
}

/** Draws the danger along the time slider: the narrower the clearance, the higher. */
function plot({ clearances }: Verdict, { length, view }: Outline): void {
    const steps = length * STEPS_A_SECOND;
    const points = Array.from(
        clearances,
        (clearance, step) => `${step / steps},${Math.min(clearance / (0.25 * view.radius), 1)}`,
    );
    chart.setAttribute("points", `0,1 ${points.join(" ")} ${clearances.length / steps},1`);
}
