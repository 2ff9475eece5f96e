// Opens the files that a user picks or drops, and downloads an attack with its meshes.
import { unzipSync, zipSync } from "fflate";
import { create } from "./dom";
import { TEXT_LIMIT } from "./link";
import { type Asset, isBulletml } from "./protocol";

/** Of all that is opened at once, unpacked. */
const LIMIT = 32 << 20;
const TOO_LARGE = `the page opens at most ${LIMIT >> 20} MiB at once`;

export interface Opening {
    /** Null if only meshes were opened. */
    attack: { name: string; text: string } | null;
    assets: Asset[];
}

const nameIn = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Unlike Blob.text, this follows a byte-order mark of UTF-16. */
function readText(blob: Blob): Promise<string> {
    const reader = new FileReader();
    return new Promise((resolve, reject) => {
        reader.onload = () => resolve(reader.result as string);
        reader.onerror = () => reject(reader.error);
        reader.readAsText(blob);
    });
}

/** Copies the files, so that they can be kept, with each archive replaced by what it holds. */
async function unpack(files: File[]): Promise<Asset[]> {
    const found: Asset[] = [];
    let size = 0;
    const admit = (bytes: number): true => {
        size += bytes;
        if (size > LIMIT) {
            throw new Error(TOO_LARGE);
        }
        return true;
    };
    for (const file of files) {
        admit(file.size);
        const bytes = new Uint8Array(await file.arrayBuffer());
        const entries = /\.zip$/i.test(file.name)
            ? unzipSync(bytes, {
                  // Folders, and the hidden files that some systems add, are left out.
                  filter: ({ name, originalSize }) =>
                      /^[^.]/.test(nameIn(name)) && admit(originalSize),
              })
            : { [file.name]: bytes };
        for (const [path, entry] of Object.entries(entries)) {
            found.push([path, new Blob([entry as BlobPart])]);
        }
    }
    return found;
}

/** Throws an error that says why the files cannot be opened. */
export async function openFiles(files: File[]): Promise<Opening> {
    const all = await unpack(files);
    const withEnding = (ending: RegExp): Asset[] => all.filter(([path]) => ending.test(path));
    const yaml = withEnding(/\.(ya?ml|json)$/i);
    const attacks = yaml.length > 0 ? yaml : withEnding(/\.xml$/i);
    const assets = withEnding(/\.(obj|xml)$/i).filter((asset) => !attacks.includes(asset));
    if (attacks.length > 1) {
        throw new Error("open one attack at a time, together with the files that it names");
    }
    if (attacks.length === 0) {
        if (assets.length === 0) {
            throw new Error("the page opens .yaml, .json, .xml and .obj files, or a .zip of them");
        }
        return { attack: null, assets };
    }
    const [[path, blob]] = attacks;
    if (blob.size > TEXT_LIMIT) {
        throw new Error(`${path} is larger than the page's limit of ${TEXT_LIMIT >> 20} MiB`);
    }
    const name = nameIn(path).replace(/\.\w+$/, "");
    return { attack: { name, text: await readText(blob) }, assets };
}

/** The asset that a path stands for, by the rule of wasm/assets.h. */
export function findAsset(assets: Asset[], path: string): Asset | undefined {
    return (
        assets.find(([other]) => other === path) ??
        assets.find(([other]) => nameIn(other) === nameIn(path))
    );
}

/** Saves the text, or with any assets an archive in which they lie where the text names them. */
export async function download(name: string, text: string, assets: Asset[]): Promise<void> {
    let fileName = `${name}.${isBulletml(text) ? "xml" : "yaml"}`;
    let blob = new Blob([text]);
    if (assets.length > 0) {
        // A path that begins with ../ needs the attack to lie that many folders deep.
        const depth = Math.max(...assets.map(([path]) => path.split("../").length - 1));
        const folder = "attack/".repeat(depth);
        const entries: Record<string, Uint8Array> = {};
        for (const [path, content] of [[nameIn(fileName), blob] as Asset, ...assets]) {
            const parts: string[] = [];
            for (const part of (folder + path).split(/[/\\]/)) {
                part === ".." ? parts.pop() : part && part !== "." && parts.push(part);
            }
            entries[parts.join("/")] = new Uint8Array(await content.arrayBuffer());
        }
        blob = new Blob([zipSync(entries, { level: 0 }) as BlobPart]);
        fileName = `${name}.zip`;
    }
    const href = URL.createObjectURL(blob);
    create("a", { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
}
