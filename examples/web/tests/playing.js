// Steering the player, the sliders, and the search for a way through.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
    address,
    greenAt,
    linkTo,
    number,
    openPage,
    PHONE,
    page,
    RING,
    seek,
    shows,
    visit,
} from "./harness.js";

/** The player starts at the origin. To its right lie a bullet to graze, and then one to hit. */
const COURSE = `bulletweave: 1
bullets: {orb: {radius: 0.25}}
scene:
  targets: [{name: player, sphere: 0.25, graze: 1}]
  fire: [{bullet: orb, position: [2, 0.8]}, {bullet: orb, position: [5, 0]}]
preview: {radius: 10}`;

/** A wall falls on the player. Its only gap is at x = 6, and it reaches the far edge at 4 s. */
const WALL = `bulletweave: 1
bullets: {orb: {radius: 0.25, lifetime: 4.2, culling: never}}
patterns:
  half:
    bullet: orb
    layers:
      - linear: {speed: 5, paths: [direction: [0, -1]]}
      - line: {count: 41, length: 20, axis: [1, 0, 0]}
scene:
  bounds: {min: [-10, -10], max: [10, 10]}
  targets: [{name: player, sphere: 0.25}]
  fire: [{pattern: half, position: [-5, 10]}, {pattern: half, position: [17, 10]}]`;

async function startSteering() {
    await visit(linkTo(COURSE));
    await page.click("#steer");
    await shows("#clock", /^0\./);
    const { x, y, width, height } = await page.locator("#view").boundingBox();
    // While the user steers, the view has a margin of 8%.
    const scale = Math.min(width, height) / 21.6;
    return (right, up) => ({ x: x + width / 2 + right * scale, y: y + height / 2 - up * scale });
}

async function finishCourse() {
    await shows("#hits", /^1$/);
    assert.equal(await number("#grazes"), 1);
}

test("keys steer the player, and the try can be watched again", async () => {
    await startSteering();
    await page.keyboard.down("ArrowRight");
    await finishCourse();
    await page.keyboard.up("ArrowRight");
    await page.keyboard.press("Space");
    await seek(0.1);
    assert.equal(await number("#hits"), 0);
    await seek(29);
    await finishCourse();
});

test("with no player, the hits are those on targets and not on shootable bullets", async () => {
    await visit(
        linkTo(`bulletweave: 1
bullets: {mine: {hurts: [players], shootable: {group: mines}}, shot: {}}
scene:
  targets: [{name: rock, sphere: 1, position: [3, 3]}]
  fire:
    - {bullet: mine, position: [2, 0]}
    - {bullet: shot, velocity: [2, 0]}
    - {bullet: shot, velocity: [2, 2]}
preview: {time: 2}`),
    );
    await seek(2);
    assert.deepEqual([await number("#bullets"), await number("#hits")], [0, 1]);
});

test("the player follows the mouse", async () => {
    const { x, y } = (await startSteering())(7, 0);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await finishCourse();
});

test("a finger drags the player from wherever it lands", async () => {
    await openPage(PHONE);
    const place = await startSteering();
    const devtools = await page.context().newCDPSession(page);
    for (const [type, right] of [
        ["touchStart", -3],
        ["touchMove", 4],
    ]) {
        await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: [place(right, -6)] });
    }
    await finishCourse();
});

test("a beam's touch counts once, and so does a bullet with its blast", async () => {
    await visit(
        linkTo(`bulletweave: 1
bullets: {shell: {explosion: {radius: 2}}}
beams: {lance: {duration: 4, turn: 180}}
scene:
  targets: [{name: player, sphere: 1, position: [0, 3]}]
  fire: [{beam: lance}, {bullet: shell, time: 3.5, position: [0, 1], velocity: [0, 9]}]`),
    );
    for (const [time, hits] of [
        [1.5, 1],
        [3.25, 2],
        [4, 3],
    ]) {
        await seek(time);
        assert.equal(await number("#hits"), hits);
    }
});

test("a file with no player gets one to steer", async () => {
    await visit(linkTo(RING.replace("count: 5", "count: 20").replace("speed: 2", "speed: 12")));
    await page.click("#steer");
    await shows("#hits", /^1$/);
});

test("a slider sets its parameter, and a link keeps it and the moment", async () => {
    const varied = RING.replace("count: 5", "count: {base: 5, per_parameter: {more: 10}}");
    await visit(linkTo(`${varied}parameters: {more: 1}`));
    await shows("#bullets", /^15$/);
    await page.getByRole("slider", { name: "more" }).fill("3");
    await shows("#bullets", /^35$/);
    await seek(1.25);
    await page.click("#share");
    await shows("#share", "Link copied");
    const link = await page.evaluate(() => navigator.clipboard.readText());

    await openPage({ reducedMotion: "no-preference" });
    await visit(link);
    await shows("#bullets", /^35$/);
    await shows("#clock", "1.25 s");
    assert.equal(await page.getByLabel("Value of more").inputValue(), "3");
    assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
});

test("the search finds the gap in a wall, and a ghost goes through it unhit", async () => {
    await visit(linkTo(`${WALL}\npreview: {radius: 10}`));
    await seek(4.25);
    assert.ok((await number("#hits")) > 0);
    await page.fill("#speed", "5");
    await page.click("#dodge");
    await page
        .locator("#verdict")
        .filter({ hasText: /^Dodgeable/ })
        .waitFor({ timeout: 200000 });
    const clearance = /clearance: ([\d.]+)/.exec(await page.textContent("#verdict"))[1];
    assert.ok(clearance > 0.4 && clearance <= 0.501, clearance);
    await seek(4.25);
    assert.equal(await number("#hits"), 0);

    // The ghost starts at the origin, in a ring of radius 0.6.
    await seek(0);
    const ring = await greenAt([0.46, 0.48, 0.5, 0.52].map((x) => [-x, 0]));
    assert.ok(Math.max(...ring) > 80, `${ring}`);
});

test("a search that finds nothing says how far it came, and that it is no proof", async () => {
    await visit(linkTo(WALL));
    await page.fill("#speed", "0");
    await page.click("#dodge");
    await shows("#verdict", /^Searching, \d+%/);
    await page
        .locator("#verdict")
        .filter({ hasText: /^No way/ })
        .waitFor({ timeout: 200000 });
    await shows("#verdict", /lasted 1\.90 of .* no proof/);
});

test("an edit stops a search", async () => {
    await visit(`${address}#attack=boss`);
    await page.click("#dodge");
    await shows("#dodge", "Stop");
    await page.focus(".cm-content");
    await page.keyboard.type("# ");
    await shows("#dodge", "Find a way");
    assert.ok(await page.locator("#verdict").isHidden());
});
