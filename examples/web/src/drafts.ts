// The user's files, kept in the browser. A draft takes the place of a gallery file of its name.
import { del, get, set } from "idb-keyval";
import type { Asset } from "./protocol";

const PREFIX = "bulletweave draft: ";

/** Drafts that the browser would not store. They last until the page is closed. */
const unsaved = new Map<string, string>();
const unsavedAssets = new Map<string, Asset[]>();

/** Local storage, which is written before a call returns, or null if the browser forbids it. */
function storage(): Storage | null {
    try {
        return localStorage;
    } catch {
        return null;
    }
}

export function draftNames(): string[] {
    const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(PREFIX));
    return [...new Set([...keys.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()])].sort();
}

export function readDraft(name: string): string | undefined {
    return unsaved.get(name) ?? storage()?.getItem(PREFIX + name) ?? undefined;
}

export function saveDraft(name: string, text: string): void {
    try {
        localStorage.setItem(PREFIX + name, text);
        unsaved.delete(name);
    } catch {
        unsaved.set(name, text);
    }
}

export async function readAssets(name: string): Promise<Asset[]> {
    try {
        return unsavedAssets.get(name) ?? (await get(PREFIX + name)) ?? [];
    } catch {
        return [];
    }
}

export async function saveAssets(name: string, assets: Asset[]): Promise<void> {
    unsavedAssets.set(name, assets);
    try {
        await set(PREFIX + name, assets);
        unsavedAssets.delete(name);
    } catch {
        // They stay among the unsaved, of which the page warns.
    }
}

export async function discardDraft(name: string): Promise<void> {
    const hasAssets = (await readAssets(name)).length > 0;
    storage()?.removeItem(PREFIX + name);
    unsaved.delete(name);
    if (!unsavedAssets.delete(name) && hasAssets) {
        await del(PREFIX + name);
    }
}

export function hasUnsavedWork(): boolean {
    return unsaved.size + unsavedAssets.size > 0;
}

/** Hears of each draft that another tab saves or discards. */
export function onDraftChange(listener: (name: string) => void): void {
    addEventListener("storage", ({ key }) => {
        if (key?.startsWith(PREFIX)) {
            listener(key.slice(PREFIX.length));
        }
    });
}
