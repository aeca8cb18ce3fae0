import { buffer } from "node:stream/consumers";
import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  addressOf,
  choose,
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
import { tableOf } from "#tests/support/explore";
import * as sent from "#tests/support/senders";
import { newMember, newTeam } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();
const EITHER = [
  { key: "level", operation: "eq", value: "error" },
  { key: "level", operation: "eq", value: "info" },
];
const SHOP = {
  name: "Café shop",
  variables: [{ key: "service", label: "Service" }],
  panels: [
    { title: "Chosen", query: { filters: EITHER, filterCombination: "or" }, chart: "number", height: 1 },
    { title: "Everything", query: {}, chart: "number", height: 1, ignores: ["service"] },
    { title: "Traffic", query: { groupBys: ["service"] } },
    { title: "Lines", query: { view: "events" } },
  ],
};

async function newShop() {
  const { id: workspace, asOwner } = await newTeam(headland);
  const call = (method: string, path: string, body?: unknown) => headland.must(method, path, body, asOwner);
  const timestamp = Date.now() - 120_000;
  const line = (service: string, level: string) => ({
    timestamp,
    service,
    level,
    message: `from ${service}`,
  });
  await call("POST", "/v1/events", [line("api", "error"), line("api", "info"), line("*", "info")]);
  const { id } = await call("POST", "/v1/dashboards", SHOP);
  return { workspace, asOwner, call, page: `/dashboards/${id}`, path: `/v1/dashboards/${id}` };
}

const panel = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const figureIn = (page: Page, name: string) =>
  eventually(() => panel(page, name).locator("strong").allTextContents());

async function drag(page: Page, from: Locator, by: { x: number; y: number }) {
  await from.hover();
  const { x, y, width, height } = await from.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + by.x, y + height / 2 + by.y, { steps: 2 });
  await page.mouse.up();
}

describeInBrowser("dashboards", (newPage) => {
  test("variables and the time range narrow every panel, and are held in the address", async () => {
    const shop = await newShop();
    await shop.call("POST", "/v1/releases", { version: "v7", service: "api", deployedAt: "-30m" });
    const page = await signedIn(newPage, headland, shop.page, shop);
    await figureIn(page, "Chosen").toEqual(["3"]);
    await see(panel(page, "Traffic"), "api v7");
    await see(panel(page, "Lines"), "from api");
    await expectSound(page);
    await screenshot(page, "dashboard");

    await press(page, "Service: All");
    await page.getByRole("option", { name: /^api/ }).click();
    await figureIn(page, "Chosen").toEqual(["2"]);
    expect(addressOf(page)["var.service"]).toBe("api");
    await press(page, "Service: api");
    await page.getByRole("option", { name: /^\*/ }).click();
    await page.reload();
    await figureIn(page, "Chosen").toEqual(["1"]);
    await figureIn(page, "Everything").toEqual(["3"]);

    await drag(page, panel(page, "Traffic").locator(".chart-surface"), { x: -100, y: 0 });
    await figureIn(page, "Everything").toEqual(["0"]);
    expect(addressOf(page)).toMatchObject({ from: expect.any(String), to: expect.any(String) });
    await page.goBack();
    await press(page, "Clear Service");
    await figureIn(page, "Chosen").toEqual(["3"]);
  });

  test("each panel has its own sort and time, a list its order, and another environment its own list", async () => {
    const { call, path, ...shop } = await newShop();
    await call("POST", "/v1/events", {
      timestamp: Date.now() - 7_200_000,
      service: "old",
      message: "from long ago",
    });
    const table = (title) => ({ title, query: { groupBys: ["service"] }, chart: "table" });
    await call("PATCH", path, { panels: [table("One"), table("Two"), SHOP.panels[3]] });
    await call("POST", "/v1/environments", { name: "staging" });
    const page = await signedIn(newPage, headland, shop.page, shop);
    await press(panel(page, "Two"), "service");
    await page.reload();
    await eventually(() => tableOf(panel(page, "Two"), "Results")).toEqual(["* 1", "api 2"]);
    await eventually(() => tableOf(panel(page, "One"), "Results")).toEqual(["api 2", "* 1"]);

    await choose(page, "Actions for Lines", "Edit");
    await page.getByLabel("Time", { exact: true }).selectOption("Last 6 hours");
    await page.getByLabel("First").selectOption("Oldest");
    await screenshot(page, "panel-form");
    await page.getByRole("spinbutton", { name: "Events" }).fill("1");
    await press(page, "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await eventually(() => tableOf(page, "Events")).toEqual([expect.stringContaining("from long ago")]);
    await choose(page, "Actions for Lines", "Open in Explore");
    await eventually(() => addressOf(page)).toMatchObject({ from: "-6h", direction: "asc" });

    await page.goBack();
    await page.getByLabel("Environment").selectOption("staging");
    await page.getByRole("heading", { name: "Dashboards", level: 1 }).waitFor();
    expect(addressOf(page)).toEqual({ workspace: shop.workspace, environment: "staging" });
  });

  test("panels are added, removed and arranged, and another's change is not overwritten", async () => {
    const { call, path, ...shop } = await newShop();
    const layout = async () =>
      (await call("GET", path)).panels.map(({ title, width, height }) => `${title} ${width}x${height}`);
    const page = await signedIn(newPage, headland, shop.page, {
      workspace: shop.workspace,
      viewport: { width: 1400, height: 1000 },
    });
    await choose(page, "Actions for Lines", "Edit");
    await page.getByLabel("Draw as").selectOption("Number");
    await page.getByRole("combobox", { name: "Search" }).fill("level:error");
    await page.keyboard.press("Enter");
    await page.getByLabel("Title").fill("Errors");
    await figureIn(page, "Errors").toEqual(["1"]);
    await expectSound(page);
    await press(page, "Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await choose(page, "Actions for Traffic", "Remove");
    await press(page, "Remove");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await press(page, "Arrange");
    const handle = (name: string) => page.getByRole("button", { name });
    await drag(page, handle("Move Chosen"), { x: 300, y: 0 });
    await see(page, "Chosen is number 2 of 3.");
    await drag(page, handle("Resize Chosen"), { x: -200, y: 140 });
    await handle("Move Errors").focus();
    for (const key of ["ArrowLeft", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
    await handle("Resize Errors").focus();
    for (const key of ["ArrowRight", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
    await expectSound(page);
    await press(page, "Save layout");
    await eventually(layout).toEqual(["Errors 7x1", "Everything 6x1", "Chosen 4x2"]);

    await press(page, "Add panel");
    await call("PATCH", path, { panels: [{ title: "Theirs", query: {} }] });
    await fill(page, { Title: "Mine" }, "Save");
    await see(page, "Someone else has changed this dashboard.");
    await press(page, "Cancel", "Add panel");
    await fill(page, { Title: "Mine" }, "Save");
    await eventually(layout).toEqual(["Theirs 6x2", "Mine 6x2"]);

    await choose(page, "Actions for Café shop", "Settings and variables");
    await fill(page, { Default: "api" }, "Save");
    await handle("Service: api").waitFor();
  });

  test("an export is imported whole, and a bad file is refused with its place", async () => {
    const { call, workspace, ...shop } = await newShop();
    const page = await signedIn(newPage, headland, shop.page, { workspace });
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      choose(page, "Actions for Café shop", "Export as JSON"),
    ]);
    const text = String(await buffer(await download.createReadStream()));

    await page.goto(`${headland.url}/dashboards?workspace=${workspace}`);
    await press(page, "Import");
    async function upload(bytes: Buffer) {
      await page
        .getByLabel("File")
        .setInputFiles({ name: "shop.json", mimeType: "application/json", buffer: bytes });
      await press(page.getByRole("dialog"), "Import");
    }
    for (const [bytes, refusal] of [
      [Buffer.from(text.replace('"version": 1,', '"version": 1')), "comma expected at line 3, column 3"],
      [Buffer.from(text.replace('"height": 2', '"height": 9')), "panels[2].height"],
      [Buffer.from(text, "latin1"), "shop.json is not UTF-8 at line 3"],
      [Buffer.from("[]"), "must hold one dashboard"],
    ] as const) {
      await upload(bytes);
      await see(page.getByRole("alert"), refusal);
    }
    await upload(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"));
    await figureIn(page, "Chosen").toEqual(["3"]);
    const [original, { id: _i, createdAt: _c, updatedAt: _u, ...copy }] = (
      await call("GET", "/v1/dashboards")
    ).items;
    expect(original).toEqual({
      ...copy,
      id: original.id,
      createdAt: original.createdAt,
      updatedAt: original.updatedAt,
    });
  });

  test("a ready-made dashboard is viewed on a phone by a viewer, and copied by an admin", async () => {
    const { call, workspace, asOwner } = await newShop();
    await call("POST", "/v1/logpush", sent.ndjson(sent.workersTrace(Date.now() - 60_000)));
    const as = await newMember(headland, asOwner, "viewer@shop.test", "viewer");
    const viewer = await signedIn(newPage, headland, "/dashboards", {
      workspace,
      as,
      ...PHONE,
      colorScheme: "dark",
    });
    await viewer.getByRole("link", { name: "Cloudflare Workers" }).click();
    await figureIn(viewer, "Failed").toEqual(["100%"]);
    await expectSound(viewer);
    expect(await viewer.getByRole("button", { name: "Copy to edit" }).count()).toBe(0);

    const page = await signedIn(newPage, headland, "/dashboards/ready-made/workers", { workspace });
    await press(page, "Copy to edit");
    await fill(page, { Name: "Ours" }, "Copy");
    await page.getByRole("heading", { name: "Ours" }).waitFor();
    await figureIn(page, "Wall time, p95").toEqual(["31 ms"]);
  });
});
