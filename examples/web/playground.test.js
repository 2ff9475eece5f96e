// Uses the playground in headless Chromium, served as examples/web/run serves it.
// tests/hosts/check-web runs this, and names the browser in CHROMIUM.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";

const RING = `bulletweave: 1
bullets:
  orb: {radius: 0.4, lifetime: 6, color: "#00ff00"}
patterns:
  ring: {bullet: orb, layers: [ring: {count: 5, speed: 2}]}
preview: {radius: 10}
`;

let server;
let browser;
let page;
let address;
const faults = [];

before(async () => {
    server = spawn("examples/web/run", ["0"], { stdio: ["ignore", "pipe", "ignore"] });
    const [greeting] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    address = /http:\/\/127\.0\.0\.1:\d+\//.exec(greeting)[0];
    browser = await chromium.launch({
        executablePath: process.env.CHROMIUM,
        args: ["--enable-unsafe-swiftshader", "--disable-quic"],
    });
    // With reduced motion the page starts paused.
    page = await browser.newPage({
        viewport: { width: 1200, height: 720 },
        reducedMotion: "reduce",
        permissions: ["clipboard-read", "clipboard-write"],
    });
    page.on("pageerror", (error) => faults.push(error));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
        "request",
        (request) => request.url().startsWith(address) || faults.push(request.url()),
    );
});

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(async () => {
    await browser?.close();
    server.kill();
});

const shows = (id, text) => page.locator(id).filter({ hasText: text }).waitFor();
const count = async () => Number((await page.textContent("#bullets")).replaceAll(",", ""));
const linkTo = (text) => `${address}#file=${deflateSync(text).toString("base64url")}`;

async function visit(url, status = "No mistakes") {
    await page.goto("about:blank");
    await page.goto(url);
    await shows("#status", status);
}

async function seek(time) {
    await page.fill("#time", String(time));
    await shows("#clock", new RegExp(`^${time.toFixed(2)} s`));
}

async function type(text) {
    await page.focus(".cm-content");
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
}

/** The green of the screen at points of the XY plane, in a view of radius 10. */
async function greenAt(points) {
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

function ringPoints(radius, turn = 0) {
    const angles = [0, 1, 2, 3, 4].map((k) => (2 * Math.PI * (k + turn)) / 5);
    return angles.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle)]);
}

test("the slider puts bullets where the file says, forward and back", async () => {
    await visit(linkTo(RING));
    for (const time of [4, 1.5]) {
        await seek(time);
        const green = await greenAt([...ringPoints(2 * time), ...ringPoints(2 * time, 0.5)]);
        assert.ok(
            Math.min(...green.slice(0, 5)) > 240 && Math.max(...green.slice(5)) < 60,
            `${green}`,
        );
    }
    await seek(6.25);
    assert.equal(await count(), 0);
});

test("time runs until it is paused", async () => {
    await visit(linkTo(RING));
    await page.getByLabel("Play").click();
    await shows("#clock", /^0\.[3-9]|^[1-9]/);
    await page.getByLabel("Pause").click();
    await page.waitForTimeout(200);
    const paused = await page.textContent("#clock");
    await page.waitForTimeout(300);
    assert.equal(await page.textContent("#clock"), paused);
});

test("each attack of the gallery has as many bullets as the native library gives it", async () => {
    const files = readdirSync("examples/attacks").filter((file) => file.endsWith(".yaml"));
    await visit(address);
    assert.equal(await page.locator("nav a").count(), files.length);
    for (const file of files) {
        const name = file.replace(".yaml", "");
        await page.getByRole("link", { name, exact: true }).click();
        await shows("nav a[aria-current=true]", name);
        await shows("#status", "No mistakes");
        await seek(1.75);
        const options = ["trace", `examples/attacks/${file}`, "--steps", "105"];
        const rows = execFileSync("build/bin/bw", options).toString().trim().split("\n").length - 1;
        assert.ok(rows > 0, name);
        assert.equal(await count(), rows, name);
    }
});

test("a mistake is marked on its word, and the last good file plays on", async () => {
    await visit(linkTo(RING));
    await type(RING.replace("orb: {radius", "😀: {<b>radios</b>"));
    await shows("#status.error", /^Line 3: .*<b>radios<\/b>/);
    assert.equal(
        (await page.locator(".cm-lintRange-error").allTextContents()).join(""),
        "<b>radios</b>",
    );
    await seek(1);
    assert.equal(await count(), 5);

    await type(RING.replace("count: 5", "count: 77"));
    await shows("#bullets", /^77$/);
    assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
});

test("a copied link carries the file, and Back returns to an edit", async () => {
    await visit(address);
    await type(`# 弾幕 ✨\n${RING}`);
    await page.click("#share");
    await shows("#share", "Link copied");
    await visit(await page.evaluate(() => navigator.clipboard.readText()));
    await shows(".cm-content", "# 弾幕 ✨");
    await shows("#bullets", /^5$/);

    await page.getByRole("link", { name: "boss" }).click();
    await shows(".cm-content", "phases");
    await page.goBack();
    await shows(".cm-content", "# 弾幕 ✨");
});

test("a bad link says what is wrong with it", async () => {
    await visit(linkTo(RING).slice(0, -9), "damaged");
    await visit(linkTo(`# ${"x".repeat(2e6)}`), "too large");
    await visit(`${address}#attack=nothing`, "the gallery lacks");
    await visit(linkTo(""), "Line 1");
});

test("an attack that is too large for the page is refused in plain words", async () => {
    await visit(linkTo(RING.replace("count: 5", "count: 1000000")));
    await page.locator("#refused").waitFor();
    assert.equal(await count(), 0);
});
