// What the page tells a writer: mistakes, limits, failures and help.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
    address,
    count,
    editorText,
    faults,
    linkTo,
    page,
    RING,
    says,
    seek,
    shows,
    type,
    visit,
} from "./harness.js";

const marked = async (kind) =>
    (await page.locator(`.cm-lintRange-${kind}`).allTextContents()).join("");

test("a mistake is marked on its word, and the last good file plays on", async () => {
    await visit(linkTo(RING));
    await type(RING.replace("orb: {radius", "😀: {<b>radios</b>"));
    await shows("#status.error", /^Line 3: .*<b>radios<\/b>/);
    assert.equal(await marked("error"), "<b>radios</b>");
    await seek(1);
    assert.equal(await count(), 5);

    await type(RING.replace("count: 5", "count: 77"));
    await shows("#bullets", /^77$/);
    assert.equal(await marked("error"), "");
});

test("a count that is too large for the page is marked, with the limit", async () => {
    const large = RING.replace("count: 5", "count: 300000");
    for (const text of [large, `${large}emitters: {late: {pattern: ring, count: 2, delay: 4}}`]) {
        await visit(linkTo(text), /^Line 5: .*300,000 .* limit of 262,144 bullets/);
        assert.equal(await marked("error"), "count");
    }
});

test("a misspelt group is a warning", async () => {
    const scene = "scene: {targets: [{name: me, group: players, sphere: 1}]}";
    await visit(
        linkTo(RING.replace("lifetime", "hurts: [player], lifetime") + scene),
        "did you mean 'players'?",
    );
    await shows("#status.warning", /^Line 3: /);
    assert.equal(await marked("warning"), "player");
});

test("a file that floods the world is marked, and the next one plays", async () => {
    const flower = readFileSync("examples/attacks/flower.yaml", "utf8");
    await visit(
        linkTo(flower.replace("petal: {", "petal: {children: [{pattern: flower, every: 0.1}], ")),
        /^Line 5: .* limit of 262,144/,
    );
    assert.equal(await marked("error"), "children");
    await shows("#bullets", /^2\d\d,\d{3}$/);
    await type(RING);
    await shows("#bullets", /^5$/);
});

test("typing goes on while both workers hang, and a new text replaces the library's", async () => {
    await visit(linkTo(RING));
    const hang = () => {
        console.log("hanging");
        for (;;) {}
    };
    assert.equal(page.workers().length, 2);
    for (const worker of page.workers()) {
        const hung = page.waitForEvent("console");
        worker.evaluate(hang).catch(() => {});
        await hung;
    }
    await type(RING.replace("count: 5", "count: 6"));
    await page.waitForTimeout(300); // The pause in typing after which a text is played.
    await type(RING.replace("count: 5", "cuont: 5"));
    await says("did you mean 'count'?");
});

test("a failed download is not blamed on WebGL, and leaves the editor working", async () => {
    for (const [file, answer] of [
        ["playground.wasm", (route) => route.abort()],
        ["playground.wasm", (route) => route.fulfill({ status: 404 })],
        ["playground.wasm", (route) => route.fulfill({ body: "<html>Sign in</html>" })],
        ["worker.js", (route) => route.abort()],
    ]) {
        await page.context().route(`**/${file}`, answer);
        await visit(linkTo(RING), `${file} could not be downloaded`);
        assert.doesNotMatch(await page.textContent("#status"), /WebGL/);
        assert.equal(await editorText(), RING);
        await page.context().unrouteAll();
    }
    await page.context().route("**/painter.js", async (route) => {
        const script = await (await route.fetch()).text();
        const body = `OffscreenCanvas.prototype.getContext = () => null;${script}`;
        await route.fulfill({ body, contentType: "text/javascript" });
    });
    await visit(address);
    await shows("#blank", "needs WebGL 2");
    assert.deepEqual(
        faults.splice(0).filter((fault) => !/Failed to load|WebGL/.test(fault)),
        [],
    );
});

test("keys, words and names complete where they belong", async () => {
    await visit(linkTo(RING));
    const start = "bulletweave: 1\nbullets:\n  orb: {radius: 1}\n  oval:\n    radius: 2\n";
    for (const [before, typed, after, expected] of [
        [`${start}    `, "lif", "", ["lifetime"]],
        [start, "emi", "", ["emitters"]],
        [`${start}  third: {damage: 2, `, "hom", "}", ["homing"]],
        [`${start}    facing: `, "ve", "", ["velocity"]],
        [`${start}patterns:\n  a:\n    bullet: `, "o", "", ["orb", "oval"]],
        [`${start}patterns:\n  a:\n    layers:\n      - `, "spi", "", ["spiral"]],
        [`${start}    changes:\n      - become: `, "o", "", ["orb", "oval"]],
        [`${start}    changes: [{fire: `, "f", "}]\npatterns: {fan: {}}", ["fan"]],
        [
            `${start}bulletml: {xevious: {}}\nscene:\n  fire:\n    - bulletml: `,
            "x",
            "",
            ["xevious"],
        ],
        [`${start}patterns: {veil: {}}\nscene:\n  fire:\n    - `, "ve", "", ["velocity"]],
        [`${start}scene:\n  targets: [{name: "ogre"}]\n  fire:\n    - attach: `, "o", "", ["ogre"]],
        [`${start}patterns: {a: {layers: [arc: {`, "spr", "}]}}", ["spread"]],
    ]) {
        await type(before + after);
        for (const _ of after) {
            await page.keyboard.press("ArrowLeft");
        }
        await page.keyboard.type(typed);
        await shows(".cm-completionLabel", expected[0]);
        const offered = await page.locator(".cm-completionLabel").allTextContents();
        assert.deepEqual(
            offered.filter((label) => label.startsWith(typed)),
            expected,
        );
    }
    await page.locator(".cm-completionLabel").first().click();
    assert.match(await editorText(), /arc: \{spread: \}/);
});

test("a key explains itself under the pointer, and the manual is a click away", async () => {
    await visit(linkTo(RING));
    await page.getByText("lifetime", { exact: true }).hover();
    await shows(".help", "Seconds from the shot");
    for (const [link, heading] of [
        ["Tutorial", "Tutorial"],
        ["Every key", "Attack files"],
    ]) {
        const [manual] = await Promise.all([
            page.context().waitForEvent("page"),
            page.getByRole("link", { name: link }).click(),
        ]);
        assert.equal(await manual.textContent("h1"), heading);
        await manual.close();
    }
});

test("the page says how to leave the editor by keyboard, and that works", async () => {
    await visit(linkTo(RING));
    await shows("#editor-keys", "Esc, then Tab");
    await page.focus(".cm-content");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "Tutorial");
});

test("BulletML plays as it is typed, and its mistakes are marked", async () => {
    const script = `<bulletml><action label="top">
<repeat><times>7</times><action><fire><bullet/></fire></action></repeat>
</action></bulletml>`;
    await visit(address);
    await type(script);
    await shows("#bullets", /^7$/);
    await type(script.replace("<bullet/>", '<bulletRef label="none"/>'));
    await says(/^Line 2: .*none/);
});
