// The view, its clock and its camera.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import {
    address,
    choose,
    count,
    greenAt,
    linkTo,
    number,
    openPage,
    PHONE,
    page,
    RING,
    seek,
    shows,
    type,
    visit,
} from "./harness.js";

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

test("bullets have their layer's colours, and fade in and out", async () => {
    const faded = RING.replace("lifetime: 6", "lifetime: 3, fade_in: 2, fade_out: 2")
        .replace('"#00ff00"', '"#ff0000"')
        .replace("speed: 2", 'speed: 2, colors: ["#00ff00"]');
    await visit(linkTo(faded));
    for (const [time, share] of [
        [1, 0.5],
        [2.5, 1],
        [4.5, 0.25],
    ]) {
        await seek(time);
        for (const green of await greenAt(ringPoints(2 * time))) {
            // The sky and its own streak show through.
            assert.ok(green > 250 * share && green < 255 * share + 45, `${green} at ${time} s`);
        }
    }
});

test("a field is outlined in violet, which has less green than a target's blue", async () => {
    const greenest = async (list) => {
        await visit(linkTo(`bulletweave: 1\nscene: {${list}}\npreview: {radius: 10}`));
        await seek(0.25);
        const across = Array.from({ length: 41 }, (_, i) => [3.2 + i / 50, 3.1]);
        return Math.max(...(await greenAt(across)));
    };
    const target = await greenest("targets: [{name: a, sphere: 5}]");
    const field = await greenest("fields: [{sphere: 5, drag: 1}]");
    assert.ok(field > 40 && field < 0.85 * target, `${field} and ${target}`);
});

test("time runs until it is paused", async () => {
    await visit(linkTo(RING));
    await page.getByLabel("Play", { exact: true }).click();
    await shows("#clock", /^0\.[3-9]|^[1-9]/);
    await page.getByLabel("Pause").click();
    await page.waitForTimeout(200);
    const paused = await page.textContent("#clock");
    await page.waitForTimeout(300);
    assert.equal(await page.textContent("#clock"), paused);
});

test("each attack of the gallery has as many bullets as the native library gives it", async () => {
    const files = readdirSync("examples/attacks").filter((file) => /\.(yaml|xml)$/.test(file));
    await visit(address);
    assert.equal(await page.locator("nav a").count(), files.length);
    for (const file of files) {
        const name = file.replace(/\.\w+$/, "");
        await choose(name);
        await seek(1.75);
        const options = ["trace", `examples/attacks/${file}`, "--steps", "105"];
        const rows = execFileSync("build/bin/bw", options).toString().trim().split("\n").length - 1;
        assert.ok(rows > 0, name);
        assert.equal(await count(), rows, name);
    }
});

const isLit = async (point) => (await greenAt([point]))[0] > 150;

test("single steps go on and back, and slow motion slows the clock", async () => {
    await page.clock.install();
    await visit(`${linkTo(RING)}&t=1`);
    for (const [label, clock] of [
        ["on", "1.02"],
        ["on", "1.03"],
        ["back", "1.02"],
    ]) {
        await page.getByLabel(`One step ${label}`).click();
        await shows("#clock", clock);
    }
    // The page's clock is a fake one, so this does not depend on the machine's speed.
    await page.clock.pauseAt(Date.now() + 60000);
    await page.selectOption("#rate", "0.125");
    await page.click("#play");
    for (let i = 0; i < 20; i++) {
        await page.clock.fastForward(100);
        await page.waitForTimeout(50);
    }
    const played = (await number("#clock")) - 1.02;
    assert.ok(played > 0 && played <= 2 / 8, `${played}`);
});

test("an attack that is pasted over another gets its own camera and clock", async () => {
    await visit(`${address}#attack=boss`);
    await seek(18);
    await type(`bulletweave: 1
bullets: {orb: {radius: 0.4, lifetime: 2, color: "#00ff00"}}
scene: {fire: [{bullet: orb, position: [500, 300]}]}`);
    await shows("#bullets", /^1$/);
    assert.ok((await number("#clock")) < 2);
    await seek(1);
    assert.ok(await isLit([0, 0]));
});

test("a scene ends soon after its last bullet has left the view", async () => {
    // The bullets leave a square of radius 10 between 5 and 7.1 s, and live for 30.
    await visit(linkTo(RING.replace("lifetime: 6", "lifetime: 30")));
    const length = Number(await page.getAttribute("#time", "max"));
    assert.ok(length > 7 && length < 8.5, `${length}`);
    await choose("ring");
    assert.ok(Number(await page.getAttribute("#time", "max")) < 7);
});

test("the view widens to keep a moving target in sight", async () => {
    await visit(
        linkTo(`bulletweave: 1
bullets: {orb: {radius: 1, color: "#00ff00"}}
patterns: {mark: {bullet: orb, layers: [ring: {count: 1}]}}
scene:
  targets: [{name: ship, sphere: 1, velocity: [0, 1]}]
  fire: [{pattern: mark, attach: ship, shooter: ship}, {bullet: orb, position: [5, 0]}]
preview: {radius: 10}`),
    );
    await seek(25);
    // The view holds 26 and a margin of 8%, so 25 lies at 8.9 tenths of it.
    assert.ok(await isLit([0, 8.9]));
});

test("keys turn the view, and a button resets it", async () => {
    await visit(linkTo(RING));
    await seek(2);
    await page.focus("#view");
    for (let i = 0; i < 12; i++) {
        await page.keyboard.press("ArrowRight"); // A quarter turn in all.
    }
    await seek(3);
    assert.deepEqual([await isLit([6, 0]), await isLit([0, -6])], [false, true]);
    await page.click("#frame");
    await seek(2);
    assert.ok(await isLit([4, 0]));
});

test("the bounds are drawn, and a preview can have y point down", async () => {
    await visit(
        linkTo(`${RING.replace("{radius: 10}", "{radius: 10, y_down: true}")}
scene: {bounds: {min: [-8, -8], max: [8, 8]}, fire: [{bullet: orb, position: [3, 4]}]}`),
    );
    await seek(0.25);
    assert.deepEqual([await isLit([3, 4]), await isLit([3, -4])], [false, true]);
    const across = await greenAt([7.94, 7.97, 8, 8.03].map((x) => [x, 1.3]));
    assert.ok(Math.max(...across) > 80, `${across}`);
});

test("on a phone the view, the editor and the message fit on one screen", async () => {
    await openPage(PHONE);
    await visit(linkTo(RING.replace("radius: 0.4", "radios: 0.4")), "Line 3");
    for (const [id, least] of [
        ["#view", 250],
        ["#editor", 150],
        ["#status", 20],
        ["#play", 30],
    ]) {
        const { x, y, width, height } = await page.locator(id).boundingBox();
        assert.ok(x >= 0 && y >= 0 && x + width <= 390.5 && y + height <= 740.5, id);
        assert.ok(height >= least, id);
    }
});
