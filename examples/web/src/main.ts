// The page: joins the editor, the gallery, the address bar and the time slider to the player.
import { Editor } from "./editor";
import { pack, unpack } from "./link";
import { INSTANCE_BYTES, type Mistake, Player } from "./player";
import { Stage } from "./stage";

const FIRST_ATTACK = "flower";
/** From the last key to playing the new text, in milliseconds. */
const TYPING_PAUSE = 200;

function element<T extends HTMLElement>(id: string): T {
    return document.getElementById(id) as T;
}

const status = element<HTMLButtonElement>("status");
const slider = element<HTMLInputElement>("time");
const debug = element<HTMLInputElement>("debug");
const gallery = new Map(GALLERY);

function say(message: string, isError = false): void {
    status.textContent = message;
    status.classList.toggle("error", isError);
}

class Page {
    private readonly editor = new Editor(element("editor"), () => this.edited());
    private readonly stage = new Stage(element("view"), () => this.redraw());
    private mistake: Mistake | null = null;
    private time = 0;
    private isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    private isDragging = false;
    /** Whether the next text that plays gets the camera and the clock set for it. */
    private isNew = true;
    private typing = 0;
    private request = 0;
    private lastFrame: number | null = null;

    constructor(private readonly player: Player) {
        for (const [name, text] of gallery) {
            const link = element("gallery").appendChild(document.createElement("a"));
            link.textContent = name;
            link.href = `#${new URLSearchParams({ attack: name })}`;
            link.title = /^# (.*)/.exec(text)?.[1] ?? "";
        }
        addEventListener("hashchange", () => this.follow());
        status.onclick = () => this.mistake && this.editor.goTo(this.mistake);
        element("share").onclick = () => this.share();
        element("play").onclick = () => this.setPlaying(!this.isPlaying);
        element("frame").onclick = () => player.outline && this.stage.frame(player.outline);
        debug.onchange = () => this.redraw();
        slider.oninput = () => {
            this.time = slider.valueAsNumber;
            this.redraw();
        };
        slider.onpointerdown = () => {
            this.isDragging = true;
        };
        for (const type of ["pointerup", "pointercancel"]) {
            addEventListener(type, () => {
                this.isDragging = false;
            });
        }
        this.setPlaying(this.isPlaying);
    }

    /** Shows what the address names: `#attack=NAME` or `#file=PACKED`. */
    async follow(): Promise<void> {
        clearTimeout(this.typing);
        const address = new URLSearchParams(location.hash.slice(1));
        const packed = address.get("file");
        const name = address.get("attack") ?? FIRST_ATTACK;
        const text = packed === null ? gallery.get(name) : await unpack(packed).catch(() => {});
        if (text === undefined) {
            const fault =
                packed === null
                    ? `names "${name}", which the gallery lacks`
                    : "is damaged or too large";
            say(`This link ${fault}. Choose an attack, or write one.`, true);
            return;
        }
        this.editor.replace(text);
        this.isNew = true;
        this.choose(packed === null ? name : null);
        this.open();
    }

    private choose(name: string | null): void {
        for (const link of element("gallery").children) {
            link.ariaCurrent = String(link.textContent === name);
        }
    }

    private edited(): void {
        clearTimeout(this.typing);
        this.typing = window.setTimeout(() => {
            this.choose(null);
            this.open();
            this.remember();
        }, TYPING_PAUSE);
    }

    /** The address always carries the text, so neither a reload nor the gallery loses an edit. */
    private async remember(): Promise<void> {
        const { text } = this.editor;
        const packed = await pack(text);
        if (text === this.editor.text) {
            history.replaceState(null, "", `#file=${packed}`);
        }
    }

    private async share(): Promise<void> {
        await this.remember();
        let result = "Link copied";
        try {
            await navigator.clipboard.writeText(location.href);
        } catch {
            result = "Copy the address";
        }
        element("share").textContent = result;
        setTimeout(() => {
            element("share").textContent = "Copy link";
        }, 2000);
    }

    private open(): void {
        this.mistake = this.player.open(this.editor.text);
        this.editor.mark(this.mistake);
        const { outline } = this.player;
        if (this.mistake) {
            say(`Line ${this.mistake.line}: ${this.mistake.message}`, true);
        } else if (outline) {
            say("No mistakes. The attack follows as you type.");
            if (this.isNew) {
                this.stage.frame(outline);
                this.time = outline.moment;
                this.isNew = false;
            }
            slider.max = String(outline.length);
            this.time = Math.min(this.time, outline.length);
            this.redraw();
        }
    }

    private setPlaying(isPlaying: boolean): void {
        this.isPlaying = isPlaying;
        element("play").ariaLabel = isPlaying ? "Pause" : "Play";
        this.redraw();
    }

    private redraw(): void {
        this.request ||= requestAnimationFrame((now) => this.draw(now));
    }

    private draw(now: number): void {
        this.request = 0;
        const { outline } = this.player;
        if (!outline) {
            return;
        }
        if (this.isPlaying && !this.isDragging) {
            this.time += Math.min((now - (this.lastFrame ?? now)) / 1000, 0.1);
            this.time = this.time > outline.length ? 0 : this.time;
        }
        const reached = this.player.seek(this.time);
        const picture = this.player.draw(reached, this.stage.eye, debug.checked);
        this.stage.draw(picture);

        slider.valueAsNumber = this.time;
        slider.style.setProperty("--played", `${(100 * reached) / outline.length}%`);
        element("clock").textContent = `${reached.toFixed(2)} s`;
        element("bullets").textContent = (picture.bullets.length / INSTANCE_BYTES).toLocaleString(
            "en",
        );
        element("hits").textContent = picture.hits.toLocaleString("en");
        element("refused").hidden = picture.refused === 0;

        // The clock waits while the player catches up.
        const isBehind = reached < this.time;
        this.lastFrame = this.isPlaying && !isBehind ? now : null;
        if (this.isPlaying || isBehind) {
            this.redraw();
        }
    }
}

try {
    await new Page(await Player.load("playground.wasm", ASSETS)).follow();
} catch (error) {
    say(`The playground needs WebGL 2 and WebAssembly with SIMD. ${error}`, true);
}
