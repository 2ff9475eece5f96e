// The page: joins the editor, the gallery, the drafts and the address bar to the preview.
import { create, element } from "./dom";
import * as drafts from "./drafts";
import { Editor } from "./editor";
import { download, findAsset, openFiles } from "./files";
import { refusalMistake } from "./limits";
import { makeLink, readLink, TEXT_LIMIT } from "./link";
import { type Hearer, Preview } from "./preview";
import type { Asset, Mistake, Opened, Outline } from "./protocol";
import { Sliders } from "./sliders";

const FIRST_ATTACK = "flower";
/** From the last key to playing the new text, in milliseconds. */
const TYPING_PAUSE = 200;

const status = element<HTMLButtonElement>("status");
const picker = element<HTMLInputElement>("picker");
const gallery = new Map(GALLERY);
const galleryAssets = ASSETS.map(([path, text]): Asset => [path, new Blob([text])]);

function say(message: string, kind: "fine" | "warning" | "error" = "error"): void {
    status.textContent = message;
    status.className = kind;
}

const addressOf = (name: string): string => `#${new URLSearchParams({ attack: name })}`;

function unusedName(wanted: string): string {
    const taken = new Set([...gallery.keys(), ...drafts.draftNames()]);
    let name = wanted;
    for (let number = 2; taken.has(name); number++) {
        name = `${wanted} ${number}`;
    }
    return name;
}

/** The editor works without a preview, so that drafts can be read and downloaded whatever fails. */
class Page implements Hearer {
    private preview: Preview | null = null;
    private readonly editor = new Editor(element("editor"), (isNew) => this.edited(isNew));
    private readonly sliders = new Sliders((name, value) => {
        this.settings.set(name, value);
        this.play();
    });
    private name = "untitled";
    /** Whether the text is that of the gallery file or the draft called `name`, and not a link's. */
    private isListed = false;
    private assets: Asset[] = [];
    private settings = new Map<string, number>();
    /** Set until the preview has been told that the text is another attack. */
    private fresh: { time: number | null } | null = null;
    private outline: Outline | null = null;
    /** What the status line leads to. */
    private marked: Mistake | null = null;
    private hasMistake = false;
    private typing = 0;
    private visits = 0;

    constructor() {
        addEventListener("hashchange", () => this.follow());
        addEventListener(
            "beforeunload",
            (event) => drafts.hasUnsavedWork() && event.preventDefault(),
        );
        drafts.onDraftChange((name) => this.changedElsewhere(name));
        status.onclick = () => this.marked && this.editor.goTo(this.marked);
        element("share").onclick = () => this.share();
        element("download").onclick = () => this.download();
        element("discard").onclick = () => this.discard();
        element("open").onclick = () => picker.click();
        picker.onchange = async () => {
            await this.openFiles([...(picker.files ?? [])]);
            picker.value = "";
        };
        for (const type of ["dragover", "drop"] as const) {
            addEventListener(type, (event) => this.dragged(event), { capture: true });
        }
    }

    attach(module: WebAssembly.Module): void {
        this.preview = new Preview(module, this);
        if (this.fresh) {
            this.play();
        }
    }

    /** Shows what the address names: `#attack=NAME`, or a link that carries a file. */
    async follow(): Promise<void> {
        const visit = ++this.visits;
        const address = new URLSearchParams(location.hash.slice(1));
        const isLink = address.has("file");
        const name = address.get("attack") ?? FIRST_ATTACK;
        const link = isLink ? await readLink(address).catch(() => null) : null;
        const assets = isLink ? [] : await drafts.readAssets(name);
        if (visit !== this.visits) {
            return;
        }
        const text = isLink ? link?.text : (drafts.readDraft(name) ?? gallery.get(name));
        if (text === undefined) {
            const fault = isLink
                ? "is damaged or too large"
                : `names "${name}", which the gallery lacks`;
            say(`This link ${fault}. Choose an attack, or write one.`);
        } else {
            this.name = link?.name ?? name;
            this.isListed = !isLink;
            this.assets = assets;
            this.settings = link?.settings ?? new Map();
            this.fresh = { time: link?.time ?? null };
            this.outline = null;
            this.editor.load(text);
            this.play();
        }
        this.list();
    }

    opened(result: Opened, isNewFile: boolean): void {
        this.hasMistake = "mistake" in result;
        if ("mistake" in result) {
            this.report([result.mistake], []);
            return;
        }
        // A value that the user has typed into the file overrides that of its slider.
        const retyped = result.outline.parameters.filter(({ name, usual }) =>
            this.outline?.parameters.some((old) => old.name === name && old.usual !== usual),
        );
        this.outline = result.outline;
        if (retyped.filter(({ name }) => this.settings.delete(name)).length > 0) {
            this.play();
            return;
        }
        this.sliders.show(result.outline.parameters, isNewFile);
        this.refused(result.outline);
    }

    refused(outline: Outline): void {
        if (!this.hasMistake) {
            const refusals = outline.refusal ? [refusalMistake(outline, this.editor.text)] : [];
            this.report(refusals, outline.warnings);
        }
    }

    failed(error: Error): void {
        say(`The attack could not be played: ${error.message}`);
    }

    /** This stays in the view, since the status line goes on to tell of the text. */
    cannotPaint(error: Error): void {
        element("blank").textContent = `Nothing can be drawn: ${error.message}.`;
        element("blank").hidden = false;
    }

    private report(errors: Mistake[], warnings: Mistake[]): void {
        const [first, ...others] = [...errors, ...warnings];
        this.editor.mark(errors, warnings);
        this.marked = first ?? null;
        if (first) {
            const more = others.length > 0 ? ` (and ${others.length} more)` : "";
            say(`Line ${first.line}: ${first.message}${more}`, errors[0] ? "error" : "warning");
        } else {
            say("No mistakes. The attack follows as you type.", "fine");
        }
    }

    private play(): void {
        clearTimeout(this.typing);
        const { text } = this.editor;
        if (text.length > TEXT_LIMIT) {
            say(`The file is larger than the page's limit of ${TEXT_LIMIT >> 20} MiB.`);
        } else if (this.preview) {
            if (this.fresh) {
                this.preview.expectNewFile(this.fresh.time);
                this.fresh = null;
            }
            status.classList.add("stale");
            const assets = [...this.assets, ...galleryAssets];
            this.preview.open({ text, assets, settings: new Map(this.settings) });
        }
    }

    /** Lists the gallery and the drafts. */
    private list(): void {
        const own = drafts.draftNames();
        const links = [...new Set([...gallery.keys(), ...own])].map((name) => {
            const title = /^# (.*)/.exec(gallery.get(name) ?? "")?.[1] ?? "";
            const link = create("a", { href: addressOf(name), title }, name);
            link.ariaCurrent = String(this.isListed && name === this.name);
            link.classList.toggle("draft", own.includes(name));
            return link;
        });
        const nav = element("gallery");
        const hadFocus = nav.contains(document.activeElement);
        nav.replaceChildren(...links);
        const current = links.find((link) => link.ariaCurrent === "true");
        current?.scrollIntoView({ block: "nearest", inline: "nearest" });
        if (hadFocus) {
            current?.focus();
        }
        element("discard").hidden = !(this.isListed && own.includes(this.name));
        element("unsaved").hidden = !drafts.hasUnsavedWork();
    }

    /** Keeps the text as a draft. That of a link first gets a name of its own. */
    private save(): void {
        if (!this.isListed) {
            this.name = unusedName(this.name);
            this.isListed = true;
        }
        drafts.saveDraft(this.name, this.editor.text);
        if (location.hash !== addressOf(this.name)) {
            history.replaceState(null, "", addressOf(this.name));
        }
        this.list();
    }

    private edited(isNewFile: boolean): void {
        this.visits++;
        this.save();
        status.classList.toggle("stale", this.preview !== null);
        if (isNewFile) {
            this.fresh = { time: null };
            this.settings.clear();
        }
        clearTimeout(this.typing);
        this.typing = window.setTimeout(() => this.play(), TYPING_PAUSE);
    }

    /** Follows another tab, so that typing here does not write over its work. */
    private changedElsewhere(name: string): void {
        const text = drafts.readDraft(name);
        if (this.isListed && name === this.name && text !== undefined) {
            this.editor.load(text);
            this.play();
        }
        this.list();
    }

    private async discard(): Promise<void> {
        if (confirm(`Discard your draft of "${this.name}"? This cannot be undone.`)) {
            await drafts.discardDraft(this.name);
            history.replaceState(
                null,
                "",
                addressOf(gallery.has(this.name) ? this.name : FIRST_ATTACK),
            );
            await this.follow();
        }
    }

    private dragged(event: DragEvent): void {
        if (event.dataTransfer?.types.includes("Files")) {
            event.preventDefault();
            event.stopPropagation();
            if (event.type === "drop") {
                this.openFiles([...event.dataTransfer.files]);
            }
        }
    }

    /** An attack becomes a new draft. Meshes alone join the attack that is being edited. */
    private async openFiles(files: File[]): Promise<void> {
        try {
            const { attack, assets } = await openFiles(files);
            if (attack) {
                const name = unusedName(attack.name);
                drafts.saveDraft(name, attack.text);
                await drafts.saveAssets(name, assets);
                location.hash = addressOf(name);
            } else {
                const kept = this.assets.filter(([path]) => !findAsset(assets, path));
                this.assets = [...assets, ...kept];
                this.save();
                await drafts.saveAssets(this.name, this.assets);
                this.list();
                this.play();
            }
        } catch (error) {
            say(`Nothing was opened: ${(error as Error).message}.`);
        }
    }

    /** The assets that the last good text named, at its paths, and any others of the user's. */
    private download(): Promise<void> {
        const named = (this.outline?.assets ?? []).flatMap((path): Asset[] => {
            const found = findAsset([...this.assets, ...galleryAssets], path);
            return found ? [[path, found[1]]] : [];
        });
        const others = this.assets.filter(([path]) => !findAsset(named, path));
        return download(this.name, this.editor.text, [...named, ...others]);
    }

    private async share(): Promise<void> {
        const { name, settings } = this;
        const time = this.preview?.time ?? null;
        const link = await makeLink({ text: this.editor.text, name, time, settings });
        try {
            await navigator.clipboard.writeText(link);
        } catch {
            prompt("Copy this link:", link);
            return;
        }
        if (this.assets.length > 0) {
            say("A link does not carry your meshes. Download the attack to share them.", "warning");
        }
        element("share").textContent = "Link copied";
        setTimeout(() => {
            element("share").textContent = "Copy link";
        }, 2000);
    }
}

/** Runs a step of starting up. If it fails, the error says what the user can do about it. */
async function attempt<T>(advice: string, step: () => T | Promise<T>): Promise<T> {
    try {
        return await step();
    } catch (error) {
        throw new Error(`${advice} (${(error as Error).message})`);
    }
}

async function fetchLibrary(): Promise<ArrayBuffer> {
    const response = await fetch("playground.wasm");
    const bytes = await response.arrayBuffer();
    if (!response.ok || new TextDecoder().decode(bytes.slice(0, 4)) !== "\0asm") {
        throw new Error(
            response.ok ? "the server sent something else" : `status ${response.status}`,
        );
    }
    return bytes;
}

const page = new Page();
await page.follow();
try {
    const bytes = await attempt(
        "playground.wasm could not be downloaded. Check the connection, and reload.",
        fetchLibrary,
    );
    const module = await attempt("The playground needs WebAssembly with SIMD.", () =>
        WebAssembly.compile(bytes),
    );
    await attempt("The playground needs a browser that can draw in a worker.", () =>
        page.attach(module),
    );
} catch (error) {
    say((error as Error).message);
}
