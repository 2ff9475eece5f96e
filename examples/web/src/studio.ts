// The library as WebAssembly, in a worker. This mirrors wasm/studio.h, and keeps count of the steps.
import {
    type Driver,
    INSTANCE_BYTES,
    isBulletml,
    type Mistake,
    type Moment,
    type Opened,
    type Outline,
    type Parameter,
    type Picture,
    type Source,
    STEPS_A_SECOND,
    STROKE_BYTES,
    type Vector,
    type Verdict,
} from "./protocol";

/** How long one call may spend on catching up, or on searching, in milliseconds. */
const CATCHING_UP = 40;
const SEARCHING = 150;
const FLASH_TIME = 0.3;

/** Values of bw_file_list and of driver. */
const LISTS = { parameters: 3, assets: 4, warnings: 6 };
const DRIVERS: Driver[] = ["file", "user", "ghost"];

interface Exports {
    memory: WebAssembly.Memory;
    _initialize(): void;
    malloc(size: number): number;
    free(address: number): void;
    assets_add(path: number, bytes: number, size: number): void;
    assets_clear(): void;
    studio_read(name: number, text: number, size: number): number;
    studio_name(list: number, index: number): number;
    studio_parameter(index: number): number;
    studio_set_parameter(index: number, value: number): void;
    studio_prepare(): number;
    studio_outline(): number;
    studio_refusal(): number;
    studio_set_ghost(waypoints: number, bytes: number): void;
    studio_set_driver(driver: number): void;
    studio_restart(): void;
    studio_steer(x: number, y: number, z: number, speed: number): void;
    studio_step(watched: boolean): void;
    studio_draw(interpolation: number, x: number, y: number, z: number, debug: boolean): number;
    studio_dodge(speed: number, seconds: number): number;
}

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

export class Studio {
    private steps = 0;
    private trail = 0;
    private isPrepared = false;

    private constructor(private readonly wasm: Exports) {}

    static async load(module: WebAssembly.Module): Promise<Studio> {
        // The C library imports a few system calls. It does without the two that it makes, for the
        // environment and the time of day, if they fail with WASI's ENOSYS.
        const imports: WebAssembly.Imports = {};
        for (const { module: group, name } of WebAssembly.Module.imports(module)) {
            imports[group] ??= {};
            imports[group][name] = () => 52;
        }
        const instance = await WebAssembly.instantiate(module, imports);
        const wasm = instance.exports as unknown as Exports;
        wasm._initialize();
        return new Studio(wasm);
    }

    async open(source: Source): Promise<Opened> {
        const assets = await Promise.all(source.assets.map(([, blob]) => blob.arrayBuffer()));
        this.wasm.assets_clear();
        source.assets.forEach(([path], i) => {
            const bytes = new Uint8Array(assets[i]);
            this.wasm.assets_add(this.copy(utf8(path)), this.copy(bytes), bytes.length);
        });
        const text = utf8(source.text);
        const name = utf8(isBulletml(source.text) ? "attack.xml" : "attack.yaml");
        const copies = [this.copy(name), this.copy(text)];
        const unread = this.wasm.studio_read(copies[0], copies[1], text.length);
        copies.forEach(this.wasm.free);
        if (unread) {
            return { mistake: this.mistake(unread), playsOn: this.isPrepared };
        }

        const parameters = this.names(LISTS.parameters).map((name, i): Parameter => {
            const [usual, low, high] = this.doubles(this.wasm.studio_parameter(i), 3);
            const value = source.settings.get(name) ?? usual;
            this.wasm.studio_set_parameter(i, value);
            return { name, value, usual, low, high };
        });
        const unprepared = this.wasm.studio_prepare();
        this.isPrepared = !unprepared;
        this.steps = 0;
        return unprepared
            ? { mistake: this.mistake(unprepared), playsOn: false }
            : { outline: this.outline(parameters) };
    }

    /** Starts the scene over. `ghost` is a verdict's waypoints, or empty. */
    setDriver(driver: Driver, ghost: Uint8Array): void {
        if (this.isPrepared) {
            const waypoints = this.copy(ghost);
            this.wasm.studio_set_ghost(waypoints, ghost.length);
            this.wasm.free(waypoints);
            this.wasm.studio_set_driver(DRIVERS.indexOf(driver));
            this.steps = 0;
        }
    }

    /**
     * Steps toward a moment, from the start if that has passed, and draws as far as it gets.
     * Playing is deterministic, so a moment always looks the same.
     */
    draw({ time, eye, debug, steering }: Moment): Picture | null {
        if (!this.isPrepared) {
            return null;
        }
        const goal = Math.ceil(time * STEPS_A_SECOND - 1e-6);
        if (goal < this.steps) {
            this.wasm.studio_restart();
            this.steps = 0;
        }
        const watched = goal - Math.max(this.trail, FLASH_TIME) * STEPS_A_SECOND - 2;
        const deadline = performance.now() + CATCHING_UP;
        while (this.steps < goal && performance.now() < deadline) {
            if (steering) {
                this.wasm.studio_steer(...steering.goal, steering.speed);
            }
            this.wasm.studio_step(this.steps++ >= watched);
        }
        const reached = this.steps < goal ? this.steps / STEPS_A_SECOND : time;
        const share = Math.min(Math.max(reached * STEPS_A_SECOND - this.steps + 1, 0), 1);
        const picture = this.wasm.studio_draw(share, ...eye, debug);
        const [bullets, strokes, drawn, strokeCount, alive, hits, grazes] = this.words(picture, 7);
        const [widening, ...player] = this.floats(picture + 28, 4);
        return {
            time: reached,
            bullets: this.bytes(bullets, drawn * INSTANCE_BYTES).slice(),
            strokes: this.bytes(strokes, strokeCount * STROKE_BYTES).slice(),
            alive,
            hits,
            grazes,
            widening,
            player: player as Vector,
            refusal: this.string(this.wasm.studio_refusal()),
        };
    }

    /** Searches for a while. Call it again until the verdict is over. */
    dodge(speed: number, seconds: number): Verdict {
        const deadline = performance.now() + SEARCHING;
        let verdict: number;
        do {
            verdict = this.wasm.studio_dodge(speed, seconds);
        } while (!this.words(verdict + 32, 1)[0] && performance.now() < deadline);
        const [lasted, progress, narrowest, narrowestAt] = this.doubles(verdict, 4);
        const [isOver, isFound, hasFailed, ...arrays] = this.words(verdict + 32, 7);
        if (hasFailed) {
            throw new Error("the search ran out of memory");
        }
        return {
            isOver: isOver !== 0,
            isFound: isFound !== 0,
            lasted,
            progress,
            narrowest,
            narrowestAt,
            waypoints: this.bytes(arrays[0], arrays[1]).slice(),
            clearances: this.floats(arrays[2], arrays[3]).slice(),
        };
    }

    private outline(parameters: Parameter[]): Outline {
        const address = this.wasm.studio_outline();
        const floats = this.floats(address, 19);
        const [length, moment, radius, yaw, pitch, trail, playerSpeed] = floats;
        const [forward, up, center, normal] = [7, 10, 13, 16].map(
            (at) => [...floats.subarray(at, at + 3)] as Vector,
        );
        const [isGiven, hasBounds, maxBullets, isLimited, bullets, name] = this.words(
            address + 76,
            6,
        );
        this.trail = trail;
        return {
            length,
            moment,
            view: { forward, up, center, radius, yaw, pitch, isGiven: isGiven !== 0 },
            playerSpeed,
            normal,
            hasBounds: hasBounds !== 0,
            maxBullets,
            isLimited: isLimited !== 0,
            largestPattern: { name: this.string(name) ?? "", bullets },
            refusal: this.string(this.wasm.studio_refusal()),
            parameters,
            assets: this.names(LISTS.assets),
            warnings: this.names(LISTS.warnings).map((text) => {
                const [, file, line, column, message] =
                    /^(.*?):(\d+):(\d+): \w+: (.*)/.exec(text) ?? [];
                return placed(file, Number(line), Number(column), message);
            }),
        };
    }

    /** Reads a bw_file_error. */
    private mistake(error: number): Mistake {
        const [, line, column] = this.words(error, 3);
        return placed(this.string(error + 32), line, column, this.string(error + 544) ?? "");
    }

    private names(list: number): string[] {
        const names: string[] = [];
        for (;;) {
            const name = this.string(this.wasm.studio_name(list, names.length));
            if (name === null) {
                return names;
            }
            names.push(name);
        }
    }

    private string(address: number): string | null {
        const rest = new Uint8Array(this.wasm.memory.buffer, address);
        return address ? new TextDecoder().decode(rest.subarray(0, rest.indexOf(0))) : null;
    }

    // A view is made for each use, since growing the memory ends the earlier ones.

    private bytes(address: number, count: number): Uint8Array {
        return new Uint8Array(this.wasm.memory.buffer, address, count);
    }

    private words(address: number, count: number): Uint32Array {
        return new Uint32Array(this.wasm.memory.buffer, address, count);
    }

    private floats(address: number, count: number): Float32Array {
        return new Float32Array(this.wasm.memory.buffer, address, count);
    }

    private doubles(address: number, count: number): Float64Array {
        return new Float64Array(this.wasm.memory.buffer, address, count);
    }

    /** Puts bytes and a terminator in memory from malloc, and returns its address. */
    private copy(bytes: Uint8Array): number {
        const address = this.wasm.malloc(bytes.length + 1);
        if (!address) {
            throw new Error("the page is out of memory");
        }
        const copy = this.bytes(address, bytes.length + 1);
        copy.set(bytes);
        copy[bytes.length] = 0;
        return address;
    }
}

/** A mistake in a mesh or a BulletML file has no line in the editor, so its message tells where. */
function placed(file: string | null, line: number, column: number, message: string): Mistake {
    return !file || /^attack\.(yaml|xml)$/.test(file)
        ? { line, column, message }
        : { line: 1, column: 1, message: `${file}, line ${line}: ${message}` };
}
