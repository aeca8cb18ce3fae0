import { expect, test } from "vitest";
import { badRelease } from "#tests/support/bad-release";
import {
  describeInBrowser,
  eventually,
  expectSound,
  fill,
  PHONE,
  press,
  screenshot,
  see,
  signedIn,
} from "#tests/support/browser";
import { newTeam } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();

describeInBrowser("releases", (newPage) => {
  test("a bad release is called worse, with its figures, its issue and its change point", async () => {
    const team = await newTeam(headland);
    const get = (path) => headland.must("GET", path, undefined, team.asKey);
    await headland.must("POST", "/v1/events", badRelease().events, team.asKey);
    await eventually(async () => [
      (await get("/v1/releases")).items.length,
      (await get("/v1/issues")).total,
    ]).toEqual([2, 1]);

    const page = await signedIn(newPage, headland, "/releases", { workspace: team.id });
    await see(page.getByRole("row", { name: /api 2\.0/ }), "Worse");
    await page
      .getByRole("row", { name: /api 1\.0/ })
      .getByRole("link", { name: "Compare" })
      .waitFor();
    await expectSound(page);
    await page.getByRole("link", { name: "api 2.0" }).click();
    const cells = (name) => page.getByRole("row", { name }).getByRole("cell").allInnerTexts();
    await eventually(() => cells("Error rate")).toEqual(["Error rate", "0%", "20%", "Worse"]);
    await page.getByRole("link", { name: "TypeError: no rate" }).waitFor();
    await expectSound(page);
    await screenshot(page, "release");

    await page.goto(`${headland.url}/releases/changes?from=-1h&workspace=${team.id}`);
    await eventually(() => cells(/api 2\.0/)).toEqual(
      expect.arrayContaining(["api", "100 ms", "800 ms", "×8"]),
    );
    await screenshot(page, "change-points");

    const query = JSON.stringify({ calculations: [{ operator: "max", key: "duration" }] });
    await page.goto(`${headland.url}/explore?${new URLSearchParams({ query, workspace: team.id })}`);
    await page.getByRole("link", { name: "Find change points" }).click();
    await eventually(() => cells(/api 2\.0/)).toEqual(expect.arrayContaining(["max(duration)", "×8"]));
    const asking = page.waitForResponse("**/v1/query/change-points");
    await page.getByLabel("Chance of a false step").selectOption("0.005");
    const answer = await asking;
    expect([answer.status(), answer.request().postDataJSON().significance]).toEqual([200, 0.005]);
    await page.setViewportSize(PHONE.viewport);
    await expectSound(page);
  });

  test("a release is marked with a purge, edited and deleted", async () => {
    const team = await newTeam(headland);
    const must = (method, path, body?) => headland.must(method, path, body, team.asKey);
    const zone = await must("POST", "/v1/zones", {
      name: "shop",
      hosts: ["shop.test"],
      origins: [{ url: "http://origin.test" }],
    });
    const page = await signedIn(newPage, headland, "/releases", { workspace: team.id });
    await see(page, "No releases");
    await press(page, "Mark a release");
    await page.getByLabel("Purge the cache of").selectOption("shop");
    await page.getByRole("textbox", { name: "Version" }).fill("3.1");
    await page.getByLabel("Prefixes").check();
    await page.getByLabel("Soft purge").check();
    await screenshot(page, "release-mark");
    await fill(page, { "Prefixes to purge": "/menu/" }, "Mark");
    await page.getByRole("link", { name: "Purged the cache" }).waitFor();
    const [marked] = (await must("GET", "/v1/releases")).items;
    expect(marked).toMatchObject({ version: "3.1", service: null, purge: { zone: zone.id } });
    const { items } = await must("GET", `/v1/zones/${zone.id}/purges`);
    expect(items).toMatchObject([{ id: marked.purge.id, soft: true, prefixes: ["shop.test/menu/"] }]);

    await press(page, "Edit");
    await fill(page, { Description: "A faster cart" }, "Save");
    await see(page, "A faster cart");
    expect(await must("GET", `/v1/releases/${marked.id}`)).toMatchObject({ deployedAt: marked.deployedAt });
    await press(page, "Delete");
    await press(page.getByRole("dialog"), "Delete");
    await see(page, "No releases");
  });
});
