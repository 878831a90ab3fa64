// The page in Chromium, used as a person would: a tour of each view, and then the other files.

import assert from "node:assert/strict";
import { address, atPly, button, cell, drop, example, figure, hold } from "./scenario.js";
import { load, row, scenario, sees } from "./scenario.js";
import "./analyses.scenarios.js";
import "./explorer.scenarios.js";
import "./files.scenarios.js";
import "./players.scenarios.js";

scenario(
  "MiniMancala is played to the end, past a loop",
  "explore?game=minimancala",
  async (page) => {
    await row(page, "1", "draws");
    await row(page, "2", "loses in");
    await page.locator(".network .label", { hasText: "↺" }).first().waitFor();

    const plies = Number(/loses in (\d+)/.exec(await page.locator(".moves").innerText())[1]);
    await cell(page, "X's pit 2").click();
    for (let ply = 1; ply < plies; ply++) {
      await sees(page, new RegExp(`^O wins in ${plies - ply} pl`));
      const best = await page.locator(".moves button").first().innerText();
      await cell(page, `${"XO"[ply % 2]}'s pit ${best}`).click();
    }
    await sees(page, "O has won.");
    await page.locator(".record .mistake").waitFor();
    await page.locator(".chart circle.proved").nth(plies).waitFor();
    assert.equal(await page.locator(".record .mistake").count(), 1);
  },
);

scenario("Connect Four is played to the end, and undone", "explore?game=connect4", async (page) => {
  for (const [ply, column] of [..."445566"].entries()) {
    await cell(page, `column ${column}`).click();
    await atPly(page, ply + 1);
  }
  await row(page, "7", "wins in 1");
  // The top of a column is as good as the cell where the stone lands.
  const board = await page.locator(".board").boundingBox();
  await page.mouse.click(board.x + 0.87 * board.width, board.y + 0.14 * board.height);
  await sees(page, "Red has won.");
  assert.match(page.url(), /moves=4\+4\+5\+5\+6\+6\+7$/);

  await button(page, "Undo").click();
  await atPly(page, 6);
  await page.reload();
  await atPly(page, 6);
  await page.goBack();
  await sees(page, "Red has won.");
});

scenario("a game is played by keyboard alone", "explore", async (page) => {
  await cell(page, "a3").focus();
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await atPly(page, 1);
  await row(page, "b1", "loses in 6");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await sees(page, "X wins in 5 plies");
  await page.keyboard.press("u");
  await atPly(page, 1);
  await page.getByLabel("Type a move").fill("b2");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").filter({ hasText: "ply 2" }).waitFor();
});

scenario("moves show their proper probabilities and their bids", "explore", async (page) => {
  await page.getByLabel("Show").selectOption("proper");
  await row(page, "b2", "1/13");
  // Mayer's puzzle.
  await page.getByLabel("Position").fill(".OX/.XO/...");
  await button(page, "Set up").click();
  await row(page, "a1", "wins in 1");
  await page.getByLabel("Show").selectOption("poorman");
  await row(page, "a1", "X bids 100%");
  await row(page, "a2", "40% · O bids 40%");
});

const PROMOTION = new URLSearchParams({
  game: "chess",
  position: "k7/4P3/1K6/8/8/8/8/8 w - - 0 1",
});
scenario("a chooser tells apart moves on the same cells", `explore?${PROMOTION}`, async (page) => {
  await cell(page, "e7").click();
  await cell(page, "e8").click();
  await page.locator(".choices button", { hasText: "e8=R" }).click();
  await sees(page, "White has won.");
});

const CAPTURE = new URLSearchParams({ game: "checkers", position: "B:W6,15:B1" });
scenario("a capture is clicked square by square", `explore?${CAPTURE}`, async (page) => {
  await cell(page, "1").click();
  await cell(page, "10").click();
  await cell(page, "19").click();
  await sees(page, "Black has won.");
  assert.equal(await page.locator(".spot.last").count(), 3);
});

scenario("a click outlasts the arrival of the marks", "values", async (page) => {
  const release = await hold(page, "judge");
  await page.goto(`${address}#explore?game=connect4`);
  await cell(page, "column 4").hover();
  await page.mouse.down();
  release();
  await page.locator(".board .mark").first().waitFor();
  await page.mouse.up();
  await atPly(page, 1);
});

scenario("a long solve shows progress, and is cancelled", "explore?game=othello", async (page) => {
  await sees(page, "The estimate for Black is ≈");
  assert.equal(await page.locator(":is(.board, .moves) .mark:not(.unknown)").count(), 0);
  await button(page, "Prove").click();
  const proving = page.locator(".progress", { hasText: /Proving… searching, [\d,]+ position/ });
  await proving.getByRole("button", { name: "Cancel" }).click();
  await sees(page, "Cancelled.");
  await sees(page, "Not proved.");
  // Long jobs take turns, so a second can begin only if the first has ended.
  await button(page, "Prove").click();
  await proving.waitFor();

  await page.getByRole("link", { name: "Values" }).click();
  await figure(page, "Mean", "9/4");
  await page.getByRole("link", { name: "Explorer" }).click();
  await proving.getByRole("button", { name: "Cancel" }).click();
  await sees(page, "Cancelled.");
});

scenario("a rule file is loaded, however it was saved", "explore", async (page) => {
  const text = example("rules/hexapawn.toml").toString().replaceAll("\n", "\r\n");
  await load(page, "hexapawn.toml", Buffer.from(`\ufeff${text}`, "utf16le"));
  await sees(page, /^O wins in/);
  await cell(page, "b1").click();
  await cell(page, "b2").click();
  await atPly(page, 1);
  await page.reload();
  await atPly(page, 1);

  await page.getByLabel("Size").fill("1x3");
  await button(page, "Set up").click();
  await sees(page, "X wins in 1 ply");
  await load(page, "broken.toml", Buffer.from("[board]\nsize = 3x3"));
  await page.getByRole("alert").filter({ hasText: "line 2" }).waitFor();
});

scenario("a game and its moves show as text, whatever their names", "explore", async (page) => {
  const [start, move] = ["<script>alert(1)</script>", "<img src=x> 100%20"];
  const positions = { [start]: { turn: "first", moves: { [move]: "<b>" } }, "<b>": { score: 1 } };
  await load(page, "<script>.json", Buffer.from(JSON.stringify({ start, positions })));
  await sees(page, "Your game, from <script>.json.");
  await page.locator(".board text", { hasText: start }).waitFor();
  await page.locator(".network .label", { hasText: "<img" }).waitFor();
  await button(page, move).first().click();
  await sees(page, "X has won.");
  await page.reload();
  await page.locator(".record button", { hasText: move }).waitFor();
  assert.equal(await page.locator("main :is(script, img)").count(), 0);

  await page.goto(`${address}#explore?game=<script>`);
  await sees(page, 'unknown game "<script>"');
});

scenario("a ko has a thermograph, with a slider for the tax", "values", async (page) => {
  await page.getByLabel("Expression").fill("G = {1|H}; H = {G|0}; G");
  await page.keyboard.press("Enter");
  await figure(page, "Mean", "2/3");
  await page.getByRole("img", { name: "mean 2/3, temperature 1/3" }).waitFor();
  await figure(page, "Left starts", "1");
  await page.getByRole("slider").fill("12");
  await figure(page, "Left starts", "3/4");
  assert.equal(await page.getByLabel("Exactly").inputValue(), "1/4");
});

scenario("the calculator has loopy and misère games, tables and heaps", "values", async (page) => {
  await page.getByLabel("Expression").fill("over + under");
  await page.keyboard.press("Enter");
  await figure(page, "Offside", "under");
  await page.getByLabel("Expression").fill("kayles(5)");
  await page.getByLabel("Misère").check();
  await figure(page, "Genus", "4^146");
  await page.getByLabel("Expression").fill("kayles(n)");
  await page.getByLabel("Table for").fill("n=8..9");
  await page.keyboard.press("Enter");
  await page.getByRole("cell", { name: "4^046" }).waitFor();
  await page.getByRole("button", { name: "Kayles" }).click();
  await page.getByRole("img", { name: "period 12 from heap 71" }).waitFor();
});

scenario("a dropped SGF file has its values on the board", "go", async (page) => {
  await drop(page, ".drop", "corridors.sgf", example("go/corridors.sgf"));
  await sees(page, "Forecast:");
  // A move in a corridor of n points is worth 1 − 2^(1 − n).
  const tags = await page.locator(".goban .tag").allTextContents();
  assert.deepEqual(tags, ["A15/16", "B7/8", "C3/4", "D1/2"]);
});

scenario(
  "a tax that is too high loses the Economist's game",
  "economist?expression={4|0}",
  async (page) => {
    await button(page, "Do as Sentestrat would").click();
    await sees(page, "Left bids for the tax.");
    await page.getByLabel("Your bid").fill("3");
    await page.keyboard.press("Enter");
    await button(page, "4 in part 1").click();
    await page.getByRole("cell", { name: "−3" }).waitFor();
    await button(page, "Let it finish").click();
    await sees(page, "Left ends with 1; the economic value is 2.");
  },
);

scenario("a purse wins Tic-Tac-Toyola against none", "toyola?x=9&o=0", async (page) => {
  for (const square of ["a1", "a3", "b1", "b3", "c1"]) {
    await page.getByLabel("Your sealed bid").fill("1");
    await page.keyboard.press("Enter");
    await cell(page, square).click();
    await page.getByRole("cell", { name: `at ${square}` }).waitFor();
  }
  await sees(page, "X has three in a row. You win!");
  await sees(page, "4 coins");
});

scenario("the form gives Mayer's bids for Piedmont and Tunis", "payola", async (page) => {
  await button(page, "From written theatres").click();
  await sees(page, "Offer 2 AgP this season. The plans cost 10 AgP in all.");
  await button(page, "Add a theatre").click();
  const tunis = page.getByRole("group", { name: "Theatre" }).last();
  await tunis.getByLabel("Plan").fill("if F NAf then win else F NAf");
  await tunis.getByLabel("Your stake").fill("20");
  await tunis.getByLabel("Offers").fill("! F NAf - Tun");
  await button(page, "Find the bids").click();
  await sees(page, "5 ! F NAf - Tun");
  await page.reload();
  await sees(page, "The plans cost 15 AgP in all.");
});

scenario(
  "no view is wider than a phone",
  "values",
  async (page) => {
    for (const [name, last] of [
      ["Games", ".tile"],
      ["Play", ".board svg"],
      ["Design", ".figures"],
      ["Explorer", ".network"],
      ["Values", ".tax circle"],
      ["Go endgame", ".drop"],
      ["Economist", "table"],
      ["Toyola", "details"],
      ["Payola", ".fight"],
    ]) {
      await page.getByRole("link", { name, exact: true }).click();
      await page.locator(last).first().waitFor();
      const overflow = () =>
        document.documentElement.scrollWidth - document.documentElement.clientWidth;
      assert.equal(await page.evaluate(overflow), 0, name);
    }
  },
  { viewport: { width: 375, height: 740 }, colorScheme: "dark" },
);
