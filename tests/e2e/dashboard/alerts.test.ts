import type { Page } from "playwright-core";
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
import { loopbackServer } from "#tests/support/loopback-server";
import { EVENTUALLY, newMember, newTeam } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();
const LONG = { timeout: 120_000 };
const MARKUP = "<img src=x onerror=alert(1)>";
const SLOW = {
  name: "Slow",
  query: { search: "kind:span", calculations: [{ operator: "p95", key: "duration" }], groupBys: ["service"] },
  window: "30m",
  condition: { type: "threshold", operation: "gt", value: 1000 },
};

/** A team with one slow service and one quick one. */
async function newShop() {
  const { id: workspace, asOwner } = await newTeam(headland);
  const call = (method: string, path: string, body?: unknown) => headland.must(method, path, body, asOwner);
  const timestamp = Date.now() - 120_000;
  await call("POST", "/v1/events", [
    { timestamp, kind: "span", service: MARKUP, duration: 2500 },
    { timestamp, kind: "span", service: "search", duration: 40 },
  ]);
  return { workspace, asOwner, call, list: async (path: string) => (await call("GET", path)).items };
}

const follow = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();
const pick = (page: Page, name: string) => page.getByRole("radio", { name, exact: true }).check();

describeInBrowser("alerts in the dashboard", (newPage) => {
  test("a notification leads to its group, to a mute, and to a heatmap of the window that was read", async () => {
    const { workspace, call, list } = await newShop();
    const receiver = await loopbackServer();
    const channel = await call("POST", "/v1/channels", {
      name: "ops",
      type: "webhook",
      url: receiver.url,
      events: [],
    });
    await call("POST", "/v1/alerts", { ...SLOW, description: "Roll back first.", channels: [channel.id] });
    await eventually(() => receiver.requests.length).toBe(1);
    const link = new URL(JSON.parse(receiver.requests[0].body).message.link);

    const page = await signedIn(newPage, headland, link.pathname + link.search, { workspace });
    const lead = page.getByRole("region", { name: "What happened" });
    await see(lead, `p95(duration) is 2.5 s for service=${MARKUP}`);
    await see(lead, "Roll back first.");
    await page.getByRole("img", { name: "p95(duration)" }).waitFor();
    await see(page.getByRole("table", { name: "History" }), "firing");
    await expectSound(page);
    await screenshot(page, "alert");

    const row = page.getByRole("table", { name: "Groups" }).getByRole("row", { name: "firing" });
    await press(row, "Mute group");
    await press(page.getByRole("dialog"), "Mute");
    await see(row, "muted");
    expect(await list("/v1/mutes")).toMatchObject([{ group: { service: MARKUP } }]);
    await choose(page, "Actions for the mute", "Unmute");
    await eventually(() => list("/v1/mutes")).toEqual([]);

    await follow(page, "Investigate in Explore");
    await page.waitForURL(/\/explore/);
    const { q, from, to, query, display } = addressOf(page);
    expect([from, to, display]).toEqual([
      link.searchParams.get("from"),
      link.searchParams.get("to"),
      "heatmap",
    ]);
    const { rows } = await call("POST", "/v1/query", {
      ...JSON.parse(query),
      search: q,
      timeframe: { from, to },
    });
    expect(rows).toEqual([{ "heatmap(duration)": [{ from: 2500, to: expect.any(Number), count: 1 }] }]);
  });

  test(
    "the editor takes a query from its address, backtests each edit, and saves every kind of condition",
    LONG,
    async () => {
      const { workspace, list } = await newShop();
      const query = JSON.stringify({
        search: "kind:span",
        calculations: [{ operator: "heatmap", key: "duration" }],
      });
      const page = await signedIn(newPage, headland, `/alerts/new?${new URLSearchParams({ query })}`, {
        workspace,
      });
      await page.getByLabel("Window", { exact: true }).fill("30m");
      await see(page, "It would have fired once.");
      await page.getByLabel("Value", { exact: true }).fill("3000");
      await see(page, "It would not have fired.");
      await expectSound(page);
      await screenshot(page, "alert-editor");

      // A channel is made on the way, and the draft is kept.
      await press(page, "New channel");
      await page.getByRole("dialog").getByLabel("Name").fill("chat");
      await fill(page, { "Webhook address": (await loopbackServer()).url }, "Add channel");
      await page.getByRole("dialog").waitFor({ state: "detached" });
      await fill(page, { Name: "Slow" }, "Create alert");
      await see(page, "Condition: p99(duration) > 3000 over 30m");
      await page.getByRole("link", { name: "chat" }).waitFor();

      for (const [kind, fields, condition] of [
        ["Change", { "By at least": "0.5", Against: "1d" }, { type: "change", value: 0.5, against: "1d" }],
        [
          "Anomaly",
          { Deviations: "3", Evaluations: "5" },
          { type: "anomaly", deviations: 3, evaluations: 5 },
        ],
        ["No data", {}, { type: "no_data" }],
        ["Burn rate", { Objective: "99" }, { type: "burn_rate", objective: 99, bad: "bad", total: "total" }],
      ] as const) {
        await follow(page, "Edit");
        await pick(page, kind);
        await fill(page, fields, "Save");
        await page.getByRole("heading", { name: "Slow" }).waitFor();
        expect(await list("/v1/alerts")).toMatchObject([{ condition }]);
      }

      await follow(page, "Edit");
      await fill(page, { Rate: "500" }, "Save");
      await see(page.locator("form"), "condition.rate: can never be reached");
      await page.goto(`${headland.url}/alerts/new?workspace=${workspace}&query={"calculations":5}`);
      await see(page, "left out: query.calculations");
    },
  );

  test("a channel is made, tested and changed, and a failed delivery is sent again", LONG, async () => {
    const { workspace, call, list } = await newShop();
    let status = 200;
    const receiver = await loopbackServer(() => [status, "room is archived"]);
    const page = await signedIn(newPage, headland, "/alerts/channels", { workspace });
    await see(page, "No channels yet");
    await press(page, "New channel");
    await pick(page, "Webhook");
    await page.getByText("Token and template").click();
    await fill(
      page,
      { Name: "ops", Address: receiver.url, "Bearer token": "s3cret", Template: '{"text": }' },
      "Add channel",
    );
    await see(page, "The template is not JSON: value expected at line 1, column 10.");
    await expectSound(page);
    await fill(page, { Template: '{"text": "{{type}}"}' }, "Add channel");
    await see(page, "whsec_");
    await press(page, "Done", "Send a test");
    await see(page, "ops took the test message.");

    await follow(page, "ops");
    await press(page, "Edit");
    await page.getByText("Other events, and filters").click();
    await fill(page, { "Other events": "query.created" }, "Save");
    await see(page.getByRole("region", { name: "Settings" }), "query.created");
    status = 410;
    await call("POST", "/v1/queries", { name: "q", query: {} });

    // The other kinds are made while that delivery runs out of tries.
    await follow(page, "Channels");
    const others: [string, Record<string, string>][] = [
      ["Discord", { "Webhook address": receiver.url }],
      ["PagerDuty", { "Integration key": "a".repeat(32), "API address": receiver.url }],
      [
        "Email",
        { To: "a@shop.test,b@shop.test", From: "x@shop.test", "API key": "k", "API address": receiver.url },
      ],
    ];
    for (const [kind, fields] of others) {
      await press(page, "New channel");
      await pick(page, kind);
      await fill(page, { Name: `On ${kind}`, ...fields }, "Add channel");
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
    expect((await list("/v1/channels")).slice(1)).toMatchObject([
      { type: "discord", events: ["issue.created", "issue.regressed", "quota.*"] },
      { type: "pagerduty", events: [] },
      { type: "email", to: ["a@shop.test", "b@shop.test"] },
    ]);

    await expect.poll(() => list("/v1/dead-letters"), { ...EVENTUALLY, ...LONG }).toHaveLength(1);
    await follow(page, "ops");
    await see(page, "3 attempts");
    await see(page.locator("small"), "room is archived");
    await expectSound(page);
    await screenshot(page, "channel");
    status = 200;
    await press(page, "Resend");
    await eventually(() => receiver.requests.length).toBeGreaterThanOrEqual(5);
    expect(receiver.requests.at(-1)).toMatchObject({
      body: '{"text":"query.created"}',
      headers: { authorization: "Bearer s3cret" },
    });
  });

  test("on a phone, a ready-made alert is switched on and a mute scheduled, and a viewer can only look", async () => {
    const { workspace, asOwner, call, list } = await newShop();
    const page = await signedIn(newPage, headland, "/alerts", { workspace, ...PHONE });
    await page.route("**/v1/channels?*", (route) =>
      route.fulfill({ status: 409, json: { detail: "No list." } }),
    );
    await page.reload();
    await see(page.getByRole("alert"), "No list.");
    expect(await page.getByRole("button", { name: /^Switch on/ }).count()).toBe(0);
    await page.unrouteAll();
    await press(page, "Try again", "Switch on Lambda timeouts");
    await choose(page, "Actions for Lambda timeouts", "Disable");
    await see(page, "disabled");
    await expectSound(page);
    await follow(page, "New alert");
    await see(page, "It would not have fired.");
    await expectSound(page);
    await page.goBack();
    await follow(page, "Mutes");
    await press(page, "New mute");
    await pick(page, "Schedule");
    await page.getByLabel("Repeat").selectOption("1w");
    await fill(page, { From: "2099-01-01T05:30", Until: "2099-01-01T06:30", Reason: "Backups" }, "Mute");
    await see(page, "scheduled");
    expect(await list("/v1/mutes")).toMatchObject([
      { from: Date.UTC(2099, 0), repeatEvery: "1w", alert: null },
    ]);

    await call("POST", "/v1/alerts", SLOW);
    const as = await newMember(headland, asOwner, "viewer@shop.test", "viewer");
    const viewer = await signedIn(newPage, headland, "/alerts/notices", {
      workspace,
      as,
      ...PHONE,
      colorScheme: "dark",
    });
    await see(viewer, "Nobody was told");
    expect(await viewer.getByRole("link", { name: "Channels" }).count()).toBe(0);
    await viewer.getByRole("link", { name: /^Slow/ }).click();
    await see(viewer, "Firing since");
    expect(
      await viewer
        .getByText(/^(Mute|Mute group|Edit)$/)
        .locator("visible=true")
        .count(),
    ).toBe(0);
    await expectSound(viewer);
  });
});
