// Drafts, links and files: no work is lost.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { unzipSync } from "fflate";
import {
    address,
    choose,
    editorText,
    linkTo,
    openPage,
    page,
    RING,
    says,
    shows,
    type,
    visit,
} from "./harness.js";

const TRIANGLE = "v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n";
const MESHED = RING.replace("ring: {count: 5,", "mesh: {file: shapes/three.obj,");

async function typeAtStart(text) {
    await page.focus(".cm-content");
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.type(text);
}

function pick(files) {
    const chosen = Object.entries(files).map(([name, content]) => ({
        name,
        mimeType: "application/octet-stream",
        buffer: Buffer.from(content),
    }));
    return page.setInputFiles("#picker", chosen);
}

async function download() {
    const [file] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    return [file.suggestedFilename(), readFileSync(await file.path())];
}

test("an edit outlasts Back and the gallery, until it is discarded", async () => {
    await visit(address);
    await choose("boss");
    await typeAtStart("# mine\n");
    await page.goBack();
    await shows("nav a[aria-current=true]", "flower");
    await choose("boss");
    assert.match(await editorText(), /^# mine\n# A fight/);

    page.once("dialog", (dialog) => dialog.accept());
    await page.click("#discard");
    await shows(".cm-line >> nth=0", /^# A fight/);
});

test("the last key outlasts a reload at once, and undo touches only typing", async () => {
    await visit(`${address}#attack=ring`);
    await typeAtStart("# last words\n");
    await page.reload();
    await says("No mistakes");
    const kept = await editorText();
    assert.match(kept, /^# last words\nbulletweave/);
    await typeAtStart("x");
    for (let i = 0; i < 3; i++) {
        await page.keyboard.press("ControlOrMeta+z");
    }
    assert.equal(await editorText(), kept);
});

test("an edited link becomes a draft of its own, and another tab follows it", async () => {
    await visit(`${linkTo(RING)}&name=boss`);
    await typeAtStart("# one\n");
    await shows("nav a[aria-current=true]", "boss 2");
    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.locator(".cm-content").filter({ hasText: "# one" }).focus();
    await other.keyboard.type("# two\n");
    await shows(".cm-content", "# two# one");
});

test("a browser that keeps no drafts says so", async () => {
    await page.addInitScript(() => {
        Storage.prototype.setItem = () => {
            throw new DOMException("full", "QuotaExceededError");
        };
    });
    await visit(address);
    await typeAtStart("# mine\n");
    await page.locator("#unsaved").waitFor();
    await choose("ring");
    await choose("flower");
    assert.match(await editorText(), /^# mine/);
});

test("a copied link carries the file to another browser", async () => {
    await visit(address);
    await type(`# 弾幕 ✨\n${RING}`);
    await page.click("#share");
    await shows("#share", "Link copied");
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await openPage();
    await visit(link);
    await shows(".cm-content", "# 弾幕 ✨");
    await shows("#bullets", /^5$/);
});

test("a bad link says what is wrong with it", async () => {
    await visit(linkTo(RING).slice(0, -9), "damaged");
    await visit(`${linkTo(RING)}&t=soon`, "damaged");
    await visit(linkTo(`# ${"x".repeat(2e6)}`), "too large");
    await visit(`${address}#attack=nothing`, "the gallery lacks");
    await visit(linkTo(""), "Line 1");
});

test("a file opens with its mesh, is kept, and downloads as an archive that opens again", async () => {
    await visit(address);
    await pick({ "mine.yaml": Buffer.from(`\ufeff${MESHED}`, "utf16le") });
    await says("shapes/three.obj");
    await pick({ "three.obj": TRIANGLE });
    await says("No mistakes");
    await page.reload();
    await shows("#bullets", /^3$/);

    const [name, archive] = await download();
    const entries = Object.entries(unzipSync(archive)).map(([path, bytes]) => [
        path,
        Buffer.from(bytes).toString(),
    ]);
    assert.equal(name, "mine.zip");
    assert.deepEqual(entries, [
        ["mine.yaml", MESHED],
        ["shapes/three.obj", TRIANGLE],
    ]);
    await openPage();
    await visit(address);
    await pick({ [name]: archive });
    await shows("#bullets", /^3$/);
});

test("a dropped file opens as a draft, and the text under it stays", async () => {
    await visit(`${address}#attack=ring`);
    const dataTransfer = await page.evaluateHandle((text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "ring.yml"));
        return transfer;
    }, RING);
    await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
    await shows("nav a[aria-current=true]", "ring 2");
    await shows("#bullets", /^5$/);
    assert.deepEqual(await page.locator("nav a.draft").allTextContents(), ["ring 2"]);
});

test("a plain file downloads as it is, and a wrong one opens nothing", async () => {
    await visit(`${address}#attack=ring`);
    assert.deepEqual(await download(), ["ring.yaml", readFileSync("examples/attacks/ring.yaml")]);
    for (const [files, cause] of [
        [{ "a.png": "x" }, "the page opens .yaml"],
        [{ "a.zip": "not an archive, though it is named as one" }, "invalid zip"],
        [{ "a.yaml": RING, "b.yaml": RING }, "one attack at a time"],
        [{ "a.yaml": "#".repeat(2e6) }, "limit of 1 MiB"],
    ]) {
        await pick(files);
        await says(cause);
    }
    await shows("nav a[aria-current=true]", "ring");
});
