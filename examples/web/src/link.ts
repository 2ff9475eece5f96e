// Links that carry a file in their fragment, which a browser never sends to the server.

/** A link may unpack to this many bytes. */
const LIMIT = 1 << 20;

/** The text, deflated, in the base 64 of URLs. */
export async function pack(text: string): Promise<string> {
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws if the link is damaged or holds too much. */
export async function unpack(packed: string): Promise<string> {
    const base64 = packed.replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    let size = 0;
    const limiter = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller): void {
            size += chunk.length;
            if (size > LIMIT) {
                throw new Error("the file is too large");
            }
            controller.enqueue(chunk);
        },
    });
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream.pipeThrough(limiter)).text();
}
