// The page's end of a worker that runs the library.
import type { Studio } from "./studio";

/** What a call throws if its worker was stopped before it answered. */
export class Interrupted extends Error {}

export class Engine {
    private worker: Worker | null = null;
    private abandon: ((reason: Error) => void) | null = null;

    constructor(private readonly module: WebAssembly.Module) {}

    /** Only one call may be under way. The first, and the first after `stop`, starts a worker. */
    call<Name extends keyof Studio>(
        method: Name,
        ...args: Parameters<Studio[Name]>
    ): Promise<Awaited<ReturnType<Studio[Name]>>> {
        if (!this.worker) {
            this.worker = new Worker("worker.js", { type: "module" });
            this.worker.postMessage(this.module);
        }
        const { worker } = this;
        return new Promise((resolve, reject) => {
            this.abandon = reject;
            worker.onmessage = ({ data }) =>
                "error" in data ? this.stop(new Error(data.error)) : resolve(data.result);
            worker.onerror = () => this.stop(new Error("worker.js could not be downloaded or run"));
            worker.postMessage({ method, args });
        });
    }

    /** Ends the worker, however busy it is. It forgets its file. */
    stop(reason: Error = new Interrupted()): void {
        this.worker?.terminate();
        this.worker = null;
        this.abandon?.(reason);
    }
}
