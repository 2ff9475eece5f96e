// Links that carry a file in their fragment, which a browser never sends to the server.
import { LARGEST } from "./protocol";

/** The page plays a text of up to this many bytes, and a link may unpack to as many. */
export const TEXT_LIMIT = 1 << 20;
/** Goes before the name of a parameter. */
const SETTING = "set.";

export interface Link {
    text: string;
    name: string;
    /** The moment to show. */
    time: number | null;
    settings: Map<string, number>;
}

export async function makeLink({ text, name, time, settings }: Link): Promise<string> {
    const fields = new URLSearchParams({ name });
    if (time !== null) {
        fields.set("t", String(Math.floor(time * 1e4 + 1e-6) / 1e4));
    }
    for (const [parameter, value] of settings) {
        fields.set(SETTING + parameter, String(value));
    }
    fields.set("file", await pack(text));
    return new URL(`#${fields}`, location.href).href;
}

/** Throws if the link is damaged or holds too much. */
export async function readLink(fields: URLSearchParams): Promise<Link> {
    const numbers = [...fields]
        .filter(([key]) => key === "t" || key.startsWith(SETTING))
        .map(([key, value]): [string, number] => [key, Number(value)]);
    if (!numbers.every(([, value]) => Math.abs(value) <= LARGEST)) {
        throw new Error("a number is damaged");
    }
    const settings = numbers.filter(([key]) => key !== "t");
    return {
        text: await unpack(fields.get("file") ?? ""),
        name: fields.get("name")?.slice(0, 60) || "untitled",
        time: new Map(numbers).get("t") ?? null,
        settings: new Map(settings.map(([key, value]) => [key.slice(SETTING.length), value])),
    };
}

/** The text, deflated, in the base 64 of URLs. */
async function pack(text: string): Promise<string> {
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(packed: string): Promise<string> {
    const base64 = packed.replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    let size = 0;
    const limiter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller): void {
            size += chunk.length;
            if (size > TEXT_LIMIT) {
                throw new Error("the file is too large");
            }
            controller.enqueue(chunk);
        },
    });
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream.pipeThrough(limiter)).text();
}
