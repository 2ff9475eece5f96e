// Serves the playground as examples/web/run does, and gives each test a fresh browser profile.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, afterEach, before, beforeEach } from "node:test";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 390, height: 740 }, hasTouch: true, isMobile: true };

export const RING = `bulletweave: 1
bullets:
  orb: {radius: 0.4, lifetime: 6, color: "#00ff00"}
patterns:
  ring: {bullet: orb, layers: [ring: {count: 5, speed: 2}]}
preview: {radius: 10}
`;

let server;
let browser;
export let page;
export let address;
export const faults = [];

before(async () => {
    server = spawn("examples/web/run", ["0"], { stdio: ["ignore", "pipe", "ignore"] });
    const [greeting] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    address = /http:\/\/127\.0\.0\.1:\d+\//.exec(greeting)[0];
    browser = await chromium.launch({
        executablePath: process.env.CHROMIUM,
        args: ["--enable-unsafe-swiftshader", "--disable-quic"],
    });
});

export async function openPage(options = {}) {
    await page?.context().close();
    // With reduced motion the page starts paused.
    const context = await browser.newContext({
        viewport: { width: 1200, height: 720 },
        reducedMotion: "reduce",
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
    });
    page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
        "request",
        (request) =>
            request
                .url()
                .replace(/^blob:/, "")
                .startsWith(address) || faults.push(request.url()),
    );
}

beforeEach(() => openPage());

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(async () => {
    await browser?.close();
    server.kill();
});

export const shows = (id, text) => page.locator(id).filter({ hasText: text }).waitFor();
/** Waits until the status line says this of the present text. */
export const says = (text) => shows("#status:not(.stale)", text);
export const number = async (id) =>
    Number.parseFloat((await page.textContent(id)).replaceAll(",", ""));
export const count = () => number("#bullets");
export const editorText = () =>
    page
        .locator(".cm-line")
        .allTextContents()
        .then((lines) => lines.join("\n"));
export const linkTo = (text) => `${address}#file=${deflateSync(text).toString("base64url")}`;

export async function visit(url, status = "No mistakes") {
    await page.goto("about:blank");
    await page.goto(url);
    await says(status);
}

export async function choose(name) {
    await page.getByRole("link", { name, exact: true }).click();
    await shows("nav a[aria-current=true]", new RegExp(`^${name}$`));
    await says("No mistakes");
}

/** Lets the picture that has arrived reach the screen. */
const settle = () =>
    page.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );

export async function seek(time) {
    await page.fill("#time", String(time));
    await shows("#clock", new RegExp(`^${time.toFixed(2)} s`));
    await page.locator("#view[aria-busy=false]").waitFor();
    await settle();
}

export async function type(text) {
    await page.focus(".cm-content");
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
}

/** The green of the screen at points of the XY plane, in a view of radius 10. */
export async function greenAt(points) {
    const png = [...(await page.locator("#view").screenshot())];
    return page.evaluate(
        async ([png, points]) => {
            const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
            const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
            pen.drawImage(image, 0, 0);
            const scale = image.height / 20;
            return points.map(([x, y]) => {
                const at = [image.width / 2 + x * scale, image.height / 2 - y * scale];
                return pen.getImageData(...at, 1, 1).data[1];
            });
        },
        [png, points],
    );
}
