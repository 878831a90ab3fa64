// Users' files are read as the command reads them, and none is lost.

import assert from "node:assert/strict";
import { alert, at, atPly, drop, example, load, scenario, sees } from "./scenario.js";

const HEXAPAWN = example("rules/hexapawn.toml");

scenario(
  "a bookmark keeps its moves and its size when its file is loaded again",
  at("explore", { file: "pawns.toml", parameters: ":4x3", moves: "d1-d2" }),
  async (page) => {
    await alert(page, "load the file again");
    await drop(page, "body", "pawns.toml", HEXAPAWN);
    await atPly(page, 1);
    assert.equal(await page.getByLabel("Size").inputValue(), "4x3");
  },
);

scenario("good files outlast a bad one, and are listed apart", "explore", async (page) => {
  await load(page, "mine.toml", HEXAPAWN);
  await sees(page, /^O wins in/);
  await load(page, "mine.toml", example("rules/tictactoe.toml"));
  await sees(page, "Your game, from mine.toml (2).");
  await load(page, "mine.toml", Buffer.from("[board]\nsize = 3x3"));
  await alert(page, "line 2");
  await page.goBack();
  await page.reload();
  await sees(page, "A draw.");
  const files = page.locator('optgroup[label="Files"] option');
  assert.deepEqual(await files.allTextContents(), ["mine.toml", "mine.toml (2)"]);
  await page.getByLabel("Game").selectOption({ label: "mine.toml" });
  await sees(page, /^O wins in/);
});

scenario(
  "a file's name tells its format, and its format which fields are on",
  "games",
  async (page) => {
    await drop(page, "main", "tree.efg", 'EGF 2 R "" { "A" "B" }');
    await alert(page, '"EFG 2 R"');
    await load(page, "noted.kif", Buffer.from(`# a note\n${example("gdl/tictactoe.kif")}`));
    await page.locator(".error:not(:has-text('EFG')), .board svg").first().waitFor();
    assert.doesNotMatch(await page.locator("main").innerText(), /TOML|heading|key/);

    await load(page, "plain.kif", example("gdl/tictactoe.kif"));
    await page.locator(".note", { hasText: "plain.kif" }).waitFor();
    assert.ok(await page.getByLabel("Size").isDisabled());
    await load(page, "y.toml", example("rules/y.toml"));
    await page.getByPlaceholder("swap=false").waitFor();
    assert.ok(await page.getByLabel("Size").isEnabled());
  },
);
