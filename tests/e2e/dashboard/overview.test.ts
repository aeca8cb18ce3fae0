import { expect, test } from "vitest";
import { badRelease } from "#tests/support/bad-release";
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
import { newTeam } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();

describeInBrowser("the overview", (newPage) => {
  test("with no events it leads to the first run and says what was refused, until one arrives", async () => {
    const team = await newTeam(headland);
    await headland.call(
      "POST",
      "/v1/events",
      [{ message: "stale", timestamp: "2001-01-01T00:00:00Z" }],
      team.asKey,
    );
    await eventually(() => headland.must("GET", "/v1/sources", undefined, team.asKey)).toMatchObject({
      items: [{ rejected: 1 }],
    });
    const page = await signedIn(newPage, headland, "/", { workspace: team.id });
    expect(await page.getByRole("link", { name: "Connect a source" }).getAttribute("href")).toMatch(
      /^\/start/,
    );
    await see(page, "is older than");
    await headland.must("POST", "/v1/events", [{ service: "web", message: "hello" }], team.asKey);
    await see(page.getByRole("row", { name: /^web/ }), "by its log lines");
    await page.getByRole("link", { name: /^Turned away/ }).click();
    await page.waitForURL(/\/settings\/sources\?.*from=-1h/);
  });

  test("it shows what is wrong, counts a request once, and links onward", async () => {
    const team = await newTeam(headland);
    const post = (path, body) => headland.must("POST", path, body, team.asKey);
    const { events } = badRelease();
    const logs = events
      .slice(0, 50)
      .map(({ timestamp, service }) => ({ timestamp, service, message: "served" }));
    const atEdge = ["hit", "hit", "stale", "miss"].map((status) => ({
      kind: "request",
      "cache.status": status,
    }));
    // Only its status says that it failed, under OpenTelemetry's name for that.
    const worker = { kind: "span", service: "worker", "http.response.status_code": 503 };
    await post("/v1/events", [...events, ...logs, worker]);
    await post("/v1/events?dataset=edge", atEdge);
    const condition = { type: "threshold", operation: "gt", value: 10 };
    const alert = await post("/v1/alerts", {
      name: "Errors",
      query: { search: "level:error" },
      window: "1h",
      condition,
    });

    const page = await signedIn(newPage, headland, "/", { workspace: team.id });
    const figure = (name) => page.getByRole("link", { name }).locator("strong").textContent();
    await eventually(() =>
      Promise.all([/^Firing/, /^New issues/, /^Failing/, /^Cache hit/].map(figure)),
    ).toEqual(["1", "1", "2", "75%"]);
    await see(page.getByRole("link", { name: /^Failing/ }), "worker fails 100%");
    const api = page.getByRole("row", { name: /^api/ });
    expect(await api.getByRole("link").allInnerTexts()).toEqual([
      "api",
      "16.7/min",
      "8%",
      "100 ms",
      "800 ms",
    ]);
    await see(page.getByRole("region", { name: "Latest releases" }), "Worse");
    expect(await page.getByRole("link", { name: "Errors", exact: true }).getAttribute("href")).toContain(
      `/alerts/${alert.id}`,
    );
    await expectSound(page);
    await screenshot(page, "overview");

    await page.getByRole("link", { name: /^New issues/ }).click();
    await eventually(() => page.getByLabel("New", { exact: true }).inputValue()).toBe("-1h");
    await see(page, "1 issue");
    await page.goBack();
    await page.setViewportSize(PHONE.viewport);
    await expectSound(page);
    await api.getByRole("link", { name: "8%" }).click();
    await page.waitForURL(/\/explore/);
    const { rows } = await post("/v1/query", {
      timeframe: { from: addressOf(page).from },
      search: addressOf(page).q,
    });
    expect(rows).toEqual([{ count: 80 }]);

    await page.goto(`${headland.url}/?from=-6h&workspace=${team.id}`);
    await press(page, "Menu");
    await page.getByRole("link", { name: "Traces", exact: true }).click();
    await page.waitForURL(/\/traces/);
    expect(addressOf(page)).toEqual({ from: "-6h", workspace: team.id });
  });
});
