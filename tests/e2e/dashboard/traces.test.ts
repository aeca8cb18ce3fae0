import { expect, test } from "vitest";
import {
  addressOf,
  describeInBrowser,
  eventually,
  expectSound,
  PHONE,
  press,
  screenshot,
  see,
  signedIn,
} from "#tests/support/browser";
import { drag, tableOf } from "#tests/support/explore";
import { newTeam } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();

const hex = (n, digits) => n.toString(16).padStart(digits, "0");
const START = Date.now() - 60_000;
const MARKUP = "<img src=x onerror=alert(1)>";

function span(trace, id, parent, name, service, [start, duration], more = {}) {
  const ids = { traceId: hex(trace, 32), spanId: hex(id, 16), parentSpanId: parent && hex(parent, 16) };
  return { kind: "span", level: "info", timestamp: START + start, ...ids, name, service, duration, ...more };
}

const declined = { level: "error", "error.type": "CardError", "error.message": MARKUP };
const SHOP = [
  span(1, 1, undefined, "POST /pay", "web", [0, 300], { level: "error" }),
  span(1, 2, 1, "charge", "billing", [-5000, 200], declined),
  span(1, 3, 99, "send receipt", "mail", [310, 20]),
  { traceId: hex(1, 32), spanId: hex(2, 16), timestamp: START - 4990, message: "asking the bank" },
  span(2, 1, undefined, "GET /report", "web", [-9000, 900]),
  span(2, 2, 1, "charge", "billing", [-8990, 200]),
];

describeInBrowser("traces", (newPage) => {
  async function visit(events, path, options = {}) {
    const team = await newTeam(headland);
    if (events.length > 0) await headland.must("POST", "/v1/events", events, team.asKey);
    return { team, page: await signedIn(newPage, headland, path, { workspace: team.id, ...options }) };
  }
  const selected = (page) => page.getByRole("treeitem", { selected: true }).textContent();

  test("a failed trace is found, drawn in spite of its clocks, and leads to its logs and its issue", async () => {
    const { team, page } = await visit(SHOP, "/traces");
    const names = () => page.getByRole("table", { name: "Traces" }).getByRole("link").allInnerTexts();
    await eventually(names).toEqual(["POST /pay", "GET /report"]);
    await expectSound(page);
    await page.getByLabel("Slowest").click();
    await eventually(names).toEqual(["GET /report", "POST /pay"]);
    await page.getByLabel("Failed", { exact: true }).click();
    await eventually(names).toEqual(["POST /pay"]);

    await page.getByRole("link", { name: "POST /pay" }).click();
    await see(page, "1 span moved for clock skew");
    await see(page.getByRole("treeitem", { name: /send receipt/ }), "no parent");
    await page.getByRole("link", { name: "Logs (1)" }).click();
    await see(page.getByRole("row", { name: /asking the bank/ }), /\+60 ms/);
    await page.getByRole("link", { name: "Show the span" }).click();
    const detail = page.getByRole("complementary", { name: "Span" });
    await see(detail, `CardError: ${MARKUP}`);
    await see(detail, "asking the bank");
    expect(addressOf(page).span).toBe(hex(2, 16));
    await expectSound(page);
    await screenshot(page, "trace");

    await eventually(
      async () => (await headland.must("GET", "/v1/issues", undefined, team.asKey)).total,
    ).toBe(1);
    await detail.getByRole("link", { name: "Open the issue" }).click();
    await page.getByRole("heading", { level: 1, name: /CardError/ }).waitFor();
    await page.getByRole("link", { name: "Open the trace" }).click();
    await eventually(() => selected(page)).toContain("charge");
    await page.setViewportSize(PHONE.viewport);
    await expectSound(page);
  });

  test("5,000 spans are virtualised, and walked, folded, searched and zoomed by keyboard", async () => {
    const spans = Array.from({ length: 4999 }, (_, n) =>
      span(7, n + 2, n % 100 === 0 ? 1 : n - (n % 100) + 2, `step-${n}`, "job", [n, 5], { row: `row-${n}.` }),
    );
    const { page } = await visit(
      [span(7, 1, undefined, "import", "job", [-1, 5010]), ...spans],
      `/traces/${hex(7, 32)}`,
    );
    await see(page, "Spans (5,000)");
    const rows = page.getByRole("treeitem");
    await rows.first().waitFor();
    expect(await rows.count()).toBeLessThan(60);

    for (const [key, expected] of [
      ["End", "step-4998"],
      ["ArrowLeft", "step-4900"],
      ["Home", "import"],
      ["ArrowDown", "step-0"],
      ["ArrowLeft", "step-0 +99"],
      ["ArrowDown", "step-100"],
    ]) {
      await page.getByRole("tree").press(key);
      await eventually(() => selected(page)).toContain(expected);
    }

    await press(page, "Collapse all");
    await page.getByLabel("Find spans").pressSequentially("ROW-3333.");
    await see(page, "1 found");
    await page.keyboard.press("Enter");
    await eventually(() => selected(page)).toContain("step-3333");
    await press(page, "Zoom to span");
    await eventually(() => addressOf(page)).toMatchObject({ zoom: "3334-3339", find: "ROW-3333." });
    await page.reload();
    await eventually(() => selected(page)).toContain("step-3333");
    expect(addressOf(page).folded).toBe("all");
    await page.getByRole("tree").press("End");
    await eventually(() => selected(page)).toContain("step-4900 +98");

    await press(page, "Whole trace");
    await eventually(() => addressOf(page).zoom).toBeUndefined();
    const ruler = page.locator(".waterfall-ruler .waterfall-track");
    const { width } = await ruler.boundingBox();
    await ruler.dragTo(ruler, {
      sourcePosition: { x: width * 0.2, y: 9 },
      targetPosition: { x: width * 0.6, y: 9 },
    });
    await eventually(() =>
      addressOf(page)
        .zoom?.split("-")
        .map((ms) => Math.round(ms / 500)),
    ).toEqual([2, 6]);
  });

  test("a trace shows what is near its event first, then the rest, or why the rest is unknown", async () => {
    const lateJob = span(1, 4, 1, "settle", "billing", [-3 * 3_600_000, 5]);
    const { page } = await visit([...SHOP, lateJob], "/traces");
    await page.getByRole("link", { name: "POST /pay" }).click();
    await see(page, "Spans (4)");
    await page.route(`**/v1/traces/${hex(1, 32)}`, (route) =>
      route.fulfill({ status: 422, json: { detail: "It ran out of time." } }),
    );
    await page.reload();
    await see(page, "The search for more of it failed: It ran out of time.");
    await see(page, "Spans (3)");
  });

  test("a span shows its events, and its links stay in the app", async () => {
    const odd = {
      "span.events": JSON.stringify([{ name: "retry", timestamp: START + 5, attributes: { n: 2 } }, null]),
      "span.links": JSON.stringify([{ traceId: "javascript:alert(1)" }, { spanId: 1 }]),
    };
    const { page } = await visit(
      [span(3, 1, undefined, "stuck", "job", [0, 1e-300], odd)],
      `/traces/${hex(3, 32)}?span=${hex(1, 16)}`,
    );
    const detail = page.getByRole("complementary", { name: "Span" });
    await see(detail, "1E-297 µs");
    await see(detail, "retry n=2");
    const links = detail.getByRole("listitem").getByRole("link");
    expect(await links.getAttribute("href")).toMatch(/^\/traces\/javascript/);
  });

  test("the service map has each figure on a link, and the same as tables", async () => {
    const { page } = await visit(SHOP, "/services");
    const billing = page.getByRole("region", { name: "billing" });
    await eventually(() => billing.getByRole("link").allInnerTexts()).toEqual(["2/h", "50%", "200 ms"]);
    await page.getByRole("link", { name: /web calls billing/ }).waitFor();
    await expectSound(page);

    await page.setViewportSize({ width: 480, height: 700 });
    await eventually(() =>
      page.locator(".service-graph").evaluate((map) => map.scrollWidth - map.clientWidth),
    ).toBe(0);
    await screenshot(page, "services");

    await page.getByRole("link", { name: "Table" }).click();
    await press(page.getByRole("table", { name: "Services" }), "Service", "Service");
    await page.reload();
    const services = async () => (await tableOf(page, "Services")).map((row) => row.split(" ")[0]);
    await eventually(services).toEqual(["web", "mail", "billing"]);
    expect(addressOf(page)).toMatchObject({ "sort.services": "-service" });
    await page.goBack();
    await eventually(services).toEqual(["billing", "mail", "web"]);
    const call = page.getByRole("table", { name: "Calls" }).getByRole("row", { name: /web billing/ });
    await call.getByRole("link", { name: "50%" }).click();
    await page.getByRole("link", { name: "POST /pay" }).waitFor();
    expect(addressOf(page)).toMatchObject({ q: "service:billing", show: "failed" });

    await page.goto(page.url().replace(/q=[^&]*&|show=failed&?/g, ""));
    await drag(page, [0.5, 0.05], [0.999, 0.3]);
    await eventually(() => addressOf(page).q).toMatch(/^duration>=[\d.]+ duration<[\d.]+$/);
  });

  test("where there is nothing, each page says why", async () => {
    const { page } = await visit([], "/traces/gone");
    await see(page, "This trace is not stored");
    await page.getByRole("main").getByRole("link", { name: "Traces" }).click();
    await see(page, "No traces in this range");
    await see(page, "Nothing matches in this range");
    await page.getByRole("link", { name: "Services" }).click();
    await see(page, "No spans in this range");
  });
});
