// Runs the library away from the page's thread, so that no file can block typing.
// The first message is the compiled module, and each later one calls a method of Studio.
import { Studio } from "./studio";

let studio: Promise<Studio> | undefined;

addEventListener("message", async ({ data }: MessageEvent) => {
    if (!studio) {
        studio = Studio.load(data);
        return;
    }
    try {
        const target = await studio;
        const result = await Reflect.apply(Reflect.get(target, data.method), target, data.args);
        const arrays = Object.values(result ?? {}).filter((value) => ArrayBuffer.isView(value));
        postMessage({ result }, { transfer: arrays.map((array) => array.buffer) });
    } catch (error) {
        postMessage({ error: error instanceof Error ? error.message : String(error) });
    }
});
