// The library as WebAssembly. This mirrors wasm/player.h, and keeps count of the steps.

export const STEPS_A_SECOND = 60;
export const INSTANCE_BYTES = 52;
export const STROKE_BYTES = 36;

/** How long one frame may spend on catching up, in milliseconds. */
const BUDGET = 40;
const FLASH_TIME = 0.3;

export type Vector = [number, number, number];

export interface Mistake {
    line: number;
    /** From 1, in characters. */
    column: number;
    message: string;
}

export interface Outline {
    length: number;
    moment: number;
    trail: number;
    forward: Vector;
    up: Vector;
    center: Vector;
    radius: number;
    yaw: number;
    pitch: number;
}

/** The arrays lie in the module's memory, and last until the player's next call. */
export interface Picture {
    bullets: Uint8Array;
    strokes: Uint8Array;
    hits: number;
    refused: number;
}

interface Exports {
    memory: WebAssembly.Memory;
    _initialize(): void;
    malloc(size: number): number;
    free(address: number): void;
    player_add_asset(path: number, bytes: number, size: number): void;
    player_open(text: number, size: number): number;
    player_rehearse(): number;
    player_restart(): void;
    player_step(watched: boolean): void;
    player_draw(interpolation: number, x: number, y: number, z: number, debug: boolean): number;
}

export class Player {
    /** Of the file that is playing; null until one has opened. */
    outline: Outline | null = null;
    private steps = 0;

    private constructor(private readonly wasm: Exports) {}

    static async load(url: string, assets: [string, string][]): Promise<Player> {
        const module = await WebAssembly.compile(await (await fetch(url)).arrayBuffer());
        // The C library imports a few system calls, of which none is ever made.
        const imports: WebAssembly.Imports = {};
        for (const { module: group, name } of WebAssembly.Module.imports(module)) {
            imports[group] ??= {};
            imports[group][name] = () => {
                if (name !== "emscripten_notify_memory_growth") {
                    throw new Error(`the library called ${name}`);
                }
            };
        }
        const instance = await WebAssembly.instantiate(module, imports);
        const player = new Player(instance.exports as unknown as Exports);
        player.wasm._initialize();
        for (const [path, text] of assets) {
            player.wasm.player_add_asset(player.copy(path)[0], ...player.copy(text));
        }
        return player;
    }

    /** After a mistake the previous file plays on. */
    open(text: string): Mistake | null {
        const [address, size] = this.copy(text);
        const error = this.wasm.player_open(address, size);
        this.wasm.free(address);
        if (error) {
            // A bw_file_error.
            const [, line, column] = new Uint32Array(this.wasm.memory.buffer, error, 3);
            const message = this.bytes(error + 544, 512);
            const end = message.indexOf(0);
            return { line, column, message: new TextDecoder().decode(message.subarray(0, end)) };
        }
        const found = this.wasm.player_rehearse();
        const floats = new Float32Array(this.wasm.memory.buffer, found, 15);
        const vector = (at: number): Vector => [floats[at], floats[at + 1], floats[at + 2]];
        const [length, moment, trail] = floats;
        const [radius, yaw, pitch] = floats.subarray(12);
        const [forward, up, center] = [3, 6, 9].map(vector);
        this.outline = { length, moment, trail, forward, up, center, radius, yaw, pitch };
        this.steps = 0;
        return null;
    }

    /**
     * Steps toward `time`, from the start if that has passed, and returns the time that it has
     * reached. Playing is deterministic, so a moment always looks the same.
     */
    seek(time: number): number {
        const goal = Math.ceil(time * STEPS_A_SECOND - 1e-6);
        if (goal < this.steps) {
            this.wasm.player_restart();
            this.steps = 0;
        }
        const watched = goal - Math.max(this.outline?.trail ?? 0, FLASH_TIME) * STEPS_A_SECOND - 2;
        const deadline = performance.now() + BUDGET;
        while (this.steps < goal && performance.now() < deadline) {
            this.wasm.player_step(this.steps++ >= watched);
        }
        return this.steps < goal ? this.steps / STEPS_A_SECOND : time;
    }

    /** `time` is what `seek` returned. */
    draw(time: number, camera: Vector, debug: boolean): Picture {
        const share = Math.min(Math.max(time * STEPS_A_SECOND - this.steps + 1, 0), 1);
        const picture = this.wasm.player_draw(share, ...camera, debug);
        const words = new Uint32Array(this.wasm.memory.buffer, picture, 6);
        const [bullets, strokes, bulletCount, strokeCount, hits, refused] = words;
        return {
            bullets: this.bytes(bullets, bulletCount * INSTANCE_BYTES),
            strokes: this.bytes(strokes, strokeCount * STROKE_BYTES),
            hits,
            refused,
        };
    }

    /** A view is made for each use, since growing the memory ends the earlier ones. */
    private bytes(address: number, size: number): Uint8Array {
        return new Uint8Array(this.wasm.memory.buffer, address, size);
    }

    /** Puts terminated UTF-8 in memory from malloc, and returns its address and length. */
    private copy(text: string): [number, number] {
        const utf8 = new TextEncoder().encode(`${text}\0`);
        const address = this.wasm.malloc(utf8.length);
        if (!address) {
            throw new Error("the page is out of memory");
        }
        this.bytes(address, utf8.length).set(utf8);
        return [address, utf8.length - 1];
    }
}
