import { readFile } from "node:fs/promises";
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
import { drag, openTab, pick, rows, search, searchBox, tableOf, visiting } from "#tests/support/explore";
import { newMember } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();

/** One span every 10 s. Every tenth is in euros, and slow. */
const orders = () =>
  Array.from({ length: 300 }, (_, n) => ({
    timestamp: Date.now() - (n + 1) * 10_000,
    kind: "span",
    name: "pay",
    traceId: (n + 1).toString(16).padStart(32, "0"),
    currency: n % 10 === 0 ? "EUR" : "USD",
    region: ["east", "west", "north"][n % 3],
    duration: n % 10 === 0 ? 3000 - n : 20,
  }));

const chartOf = (query: object, rest = "") =>
  `/explore?query=${encodeURIComponent(JSON.stringify(query))}${rest}`;

describeInBrowser("Explore's charts", (newPage) => {
  const visit = visiting(newPage, headland);
  const results = (page) => eventually(() => tableOf(page, "Results"));
  const show = (page, name: string) => page.getByRole("radio", { name }).click();

  async function exported(page, menu = "Save") {
    const download = page.waitForEvent("download");
    await choose(page, menu, "Export as CSV");
    return (await readFile(await (await download).path(), "utf8")).trim().split("\r\n");
  }

  test("the builder and the search box stay in step, and every display draws the result", async () => {
    const { page } = await visit(orders(), "/explore?tab=chart");
    await pick(page, "Group", "currency");
    await press(page, "Add a calculation");
    await page.getByLabel("Operator of p95(duration)").selectOption("max");
    await results(page).toEqual(["USD 270 20 ms", "EUR 30 3 s"]);

    await pick(page, "Filter", "region");
    await pick(page, /^Value of region/, "east");
    await results(page).toEqual(["USD 90 20 ms", "EUR 10 3 s"]);
    await page.getByLabel("Comparison of region").selectOption("not_in");
    await eventually(() => searchBox(page).inputValue()).toBe("-region:(east)");
    await search(page, "region:west duration>1");
    await press(page, "Remove region:west");
    await eventually(() => searchBox(page).inputValue()).toBe("duration>1");

    await press(page, "Add a formula");
    await results(page).toEqual(["USD 270 20 ms 0.0741", "EUR 30 3 s 100"]);
    await page.getByLabel("Operator of max(duration)").selectOption("min");
    await results(page).toEqual(["USD 270 20 ms 0.0741", "EUR 30 2.71 s 90.3"]);
    await press(page, "Remove f1");
    await page.getByRole("img", { name: "min(duration)" }).waitFor();
    await expectSound(page);
    await screenshot(page, "explore-chart");

    await show(page, "Table");
    await eventually(() => page.locator("canvas").count()).toBe(0);
    await press(page.getByRole("table"), "min(duration)");
    await page.reload();
    await results(page).toEqual(["EUR 30 2.71 s", "USD 270 20 ms"]);
    await press(page, "Filter by currency: EUR");
    await results(page).toEqual(["EUR 30 2.71 s"]);
    await show(page, "Number");
    await see(page, "EUR · count");
    await show(page, "Bars");
    await page.getByRole("slider").first().focus();
    for (const key of ["Home", "Shift+End"]) await page.keyboard.press(key);
    await see(page.locator(".chart-tooltip"), /^EUR30$/);
    await page.keyboard.press("Enter");
    await eventually(() => addressOf(page).to).toMatch(/Z$/);
  });

  test("a drag over a heatmap's outliers says what sets them apart, and leads to a trace", async () => {
    const { page } = await visit(orders(), "/explore?tab=chart&display=heatmap");
    await drag(page, [0.001, 0.01], [0.999, 0.4]);
    await see(page, "30 events with duration");
    await page.reload();
    await eventually(() => tableOf(page, "Differences")).toEqual(["currency:EUR 100% 0%"]);
    await expectSound(page);
    await screenshot(page, "explore-outliers");

    await page.getByRole("link", { name: "currency:EUR" }).click();
    await page.getByRole("heading", { name: "30 events", exact: true }).waitFor();
    await page.goBack();
    await page.getByRole("link", { name: "Open the trace" }).first().click();
    await page.waitForURL(`**/traces/${"1".padStart(32, "0")}?*`);
  });

  test("a chart keeps a lone series in its address, and leads to what sets any events apart", async () => {
    const events = orders().map((order) => ({
      ...order,
      level: order.currency === "EUR" ? "error" : "info",
    }));
    const { page } = await visit(events, chartOf({ groupBys: ["region"] }));
    await press(page, "west");
    await page.reload();
    await page.getByRole("button", { name: "west", exact: true, pressed: true }).waitFor();

    await press(page, "Explain the failures");
    await eventually(() => tableOf(page, "Differences")).toContain("currency:EUR 100% 0%");
    await expectSound(page);
    await screenshot(page, "explore-explain");
    await page.getByRole("combobox", { name: "Events to explain" }).fill("duration<100");
    await page.keyboard.press("Enter");
    await eventually(() => tableOf(page, "Differences")).toContain("currency:USD 100% 0%");
    await page.getByRole("link", { name: "See 270 events" }).click();
    await page.getByRole("heading", { name: "270 events", exact: true }).waitFor();
  });

  test("a sampled chart says so and offers the exact one, and a broken address says what is wrong", async () => {
    const { page, team } = await visit(orders(), "/explore?tab=chart&resolution=10", PHONE);
    await see(page, "Estimated from a sample of 1 in 10");
    await expectSound(page);
    await press(page, "Get the exact result");
    await results(page).toEqual(["Over the whole range 300"]);
    await press(page, "Allow sampling");
    await eventually(() => addressOf(page).resolution).toBeUndefined();

    const go = (query) => page.goto(headland.url + chartOf(query, `&workspace=${team.id}`));
    await go({ groupBys: "region" });
    await see(page, "The query in this address cannot be read");
    await go({ view: "events", groupBys: ["currency"] });
    await results(page).toEqual(["USD 270", "EUR 30"]);
    await go({ formulas: [{ alias: "f", expression: "nothing * 2" }] });
    await see(page.getByRole("alert"), "nothing");
    await go({ search: "(((" });
    await see(page.getByRole("alert"), "At character");
    await page.getByText("Loading…").waitFor({ state: "detached" });
  });

  test("a view is saved as a query that a viewer can open, as a panel, and as an alert", async () => {
    const { page, team } = await visit(orders(), chartOf({ groupBys: ["currency"] }, "&q=region:east"));
    await choose(page, "Save", "Save the query");
    await page.getByLabel("Name", { exact: true }).fill("By currency");
    await page.keyboard.press("Enter");
    await see(page, "Saved By currency.");

    const as = await newMember(headland, team.asOwner, "vi@shop.example", "viewer");
    const viewer = await signedIn(newPage, headland, "/explore", { as });
    await press(viewer, "Saved queries");
    await viewer.getByRole("link", { name: "By currency" }).click();
    await results(viewer).toEqual(["USD 90", "EUR 10"]);
    await press(viewer, "Export");
    expect(await viewer.getByRole("menuitem").allInnerTexts()).toEqual(["Export as CSV"]);
    await viewer.close();

    await press(page, "Saved queries", "Rename By currency");
    await fill(page, { Name: "Currencies" }, "Rename");
    await press(page, "Saved queries", "Delete Currencies", "Delete");
    const list = async (path) => (await headland.must("GET", path, undefined, team.asOwner)).items;
    await eventually(() => list("/v1/queries")).toEqual([]);

    await choose(page, "Save", "Add to a dashboard");
    await fill(page, { "Name of the dashboard": "Orders" }, "Add panel");
    await page.getByRole("heading", { name: "Orders", level: 1 }).waitFor();
    const { panels } = await headland.must(
      "GET",
      `/v1${new URL(page.url()).pathname}`,
      undefined,
      team.asOwner,
    );
    expect(panels).toMatchObject([{ query: { search: "region:east", groupBys: ["currency"] } }]);
    await page.goBack();
    await choose(page, "Save", "Make an alert");
    await page.getByRole("heading", { name: "New alert" }).waitFor();
    await page.getByRole("button", { name: "Remove region:east" }).waitFor();
  });

  test("an export has every page of events under one heading, and no cell that is a formula", async () => {
    const plain = Array.from({ length: 1000 }, () => ({ message: "plain" }));
    const { page } = await visit([
      ...plain,
      { timestamp: Date.now() - 60_000, message: "=1+1", "@sum": "-2+3" },
    ]);
    await rows(page).first().waitFor();
    const [heading, ...events] = await exported(page);
    expect(events).toHaveLength(1001);
    expect(heading).toContain(",'@sum");
    expect(events.at(-1)).toContain(",'=1+1,'-2+3");

    await rows(page).first().click();
    await press(page, "Group by message");
    await show(page, "Table");
    await page.getByRole("radio", { name: "Table", checked: true }).waitFor();
    expect(await exported(page)).toEqual(["message,count", "plain,1000", "'=1+1,1"]);
  });

  test("a metric is chosen from the list, and charted in its unit from points or trends", async () => {
    const points = [
      ["api", 2e6],
      ["web", 6e6],
    ].map(([service, value]) => ({ kind: "metric", name: "heap", "metric.unit": "By", service, value }));
    const { page } = await visit(points);
    await openTab(page, "Metrics");
    await page.getByLabel("Find a metric").pressSequentially("Heat");
    await see(page, "No metric has that in its name.");
    await page.getByLabel("Find a metric").press("Backspace");
    await page.getByRole("link", { name: "heap" }).click();
    await results(page).toEqual(["Over the whole range 4 MB"]);
    await pick(page, "Group", "service");
    await page.getByLabel("Operator of avg(heap)").selectOption("p99");
    await results(page).toEqual(["web 6 MB", "api 2 MB"]);
    await expectSound(page);
    await screenshot(page, "explore-metrics");

    const answer = page.waitForResponse("**/v1/query/trends");
    await show(page, "Hourly trends");
    expect((await (await answer).json()).rows).toEqual([
      { service: "web", "avg(heap)": 6e6 },
      { service: "api", "avg(heap)": 2e6 },
    ]);

    await choose(page, "Save", "Save the query");
    await page.getByLabel("Name", { exact: true }).fill("Heap");
    await press(page.getByRole("dialog"), "Save");
    await openTab(page, "Events");
    await press(page, "Saved queries");
    await screenshot(page, "explore-saved");
    await page.getByRole("link", { name: "Heap" }).click();
    await page.getByRole("radio", { name: "Hourly trends", checked: true }).waitFor();
    await results(page).toEqual(["web 6 MB", "api 2 MB"]);

    await show(page, "Table");
    await choose(page, "Save", "Add to a dashboard");
    await see(page, "A panel reads points");
    await fill(page, { "Name of the dashboard": "Memory" }, "Add panel");
    await page.waitForURL(/\/dashboards\//);
    await results(page).toEqual(["web 6 MB", "api 2 MB"]);
  });
});
