import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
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
import { Headland, OWNER_KEY } from "#tests/support/headland";
import { loopbackServer } from "#tests/support/loopback-server";
import { newMember, newTeam, PASSWORD, withHeaders } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

// Each test walks through many pages.
vi.setConfig({ testTimeout: 180_000 });

const headland = useHeadland();

describeInBrowser("settings", (newPage) => {
  async function visit(section: string, options = {}) {
    const team = await newTeam(headland);
    const page = await signedIn(newPage, headland, `/settings/${section}`, {
      workspace: team.id,
      ...options,
    });
    const must = (method: string, path: string, body?: unknown) =>
      headland.must(method, path, body, team.asOwner);
    return { page, team, must };
  }

  const open = (page, name: string) =>
    page.getByRole("navigation", { name: "Settings" }).getByRole("link", { name }).click();
  const row = (page, name: string | RegExp) => page.getByRole("row", { name });
  const dialog = (page) => page.getByRole("dialog");
  const snippet = (page) => dialog(page).locator(".snippet code").first().innerText();

  async function confirm(page, name: string, verb: string) {
    await press(row(page, name), verb);
    await press(dialog(page), verb);
    await row(page, name).waitFor({ state: "detached" });
  }

  async function select(page, search: string) {
    await page.getByRole("combobox", { name: "Events that match" }).fill(search);
    await page.keyboard.press("Enter");
  }

  test("a key is shown once, is changed, works until revoked, and all is in the audit log", async () => {
    const { page, must } = await visit("");
    await press(page, "New key");
    await page.getByLabel("Expires").selectOption("+7d");
    await expectSound(page);
    await fill(page, { Name: "checkout" }, "Make key");
    const key = await snippet(page);
    await press(page, "Done");
    expect(await page.content()).not.toContain(key);
    const send = async () => (await headland.call("POST", "/v1/events", { message: "m" }, { key })).status;
    expect(await send()).toBe(202);

    await press(row(page, "checkout"), "Change");
    await page.getByLabel("Rate limit").selectOption("100");
    await press(page, "Save");
    await row(page, "ingest 100/s").waitFor();
    const { items } = await must("GET", "/v1/keys");
    expect(items.find(({ name }) => name === "checkout").expiresAt).toBeGreaterThan(Date.now());

    await confirm(page, "checkout", "Revoke");
    await eventually(send).toBe(401);
    await open(page, "Audit log");
    await page.getByLabel("Kind of change").selectOption("key.*");
    await row(page, "key.deleted checkout Owner").waitFor();
    await must("POST", "/v1/releases", { service: "api", version: "2.0" });
    await page.getByLabel("Kind of change").selectOption("release.*");
    await row(page, "release.created api 2.0").waitFor();
  });

  test("the configuration is downloaded, and applied once its changes have been shown", async () => {
    const { page, must } = await visit("file");
    await must("POST", "/v1/dashboards", { name: "Old" });
    const saving = page.waitForEvent("download");
    await press(page, "Download");
    const saved = JSON.parse(await readFile(await (await saving).path(), "utf8"));
    expect(saved.dashboards).toMatchObject([{ name: "Old" }]);

    const buffer = Buffer.from(JSON.stringify({ ...saved, dashboards: [{ name: "New" }] }));
    await page
      .getByLabel("File", { exact: true })
      .setInputFiles({ name: "headland.json", mimeType: "application/json", buffer });
    await press(page, "Show the changes");
    await row(page, "delete Old").waitFor();
    await expectSound(page);
    const dashboards = async () => (await must("GET", "/v1/dashboards")).items;
    expect(await dashboards()).toMatchObject([{ name: "Old" }]);
    await press(page, "Make 2 changes");
    await see(page, "Made 2 changes.");
    expect(await dashboards()).toMatchObject([{ name: "New" }]);
  });

  test("events and changes are copied in from files, once however often they are sent", async () => {
    const { page, must } = await visit("copy-in");
    async function send(label, button, content) {
      const file = { name: "sent", mimeType: "text/plain", buffer: Buffer.from(content) };
      await page.getByLabel(label).setInputFiles(file);
      await press(page, button);
    }
    const copy = (content) => send("File of events", "Copy the events", content);
    const event = JSON.stringify({ id: "a".repeat(24), timestamp: Date.now() - 1000, message: "Größe" });
    await copy(`${event}\n{`);
    await see(page.getByRole("alert"), "line 2 is not a JSON object");
    await copy(gzipSync(event));
    await see(page, "Stored 1 event.");
    await copy(event);
    await see(page, "Stored 0 events. Here before: 1.");

    const change = (id, query) => ({
      id,
      type: "query.created",
      timestamp: Date.now(),
      data: { id, name: id, query },
    });
    const changes = [change("slow", { search: "duration>500" }), change("bad", { search: "(" })];
    await send("File of changes", "Apply the changes", JSON.stringify({ changes }));
    await row(page, "slow applied").waitFor();
    await row(page, /bad refused search/).waitFor();
    expect((await must("GET", "/v1/queries")).items).toMatchObject([{ name: "slow" }]);
    await see(page, (await must("GET", "/v1/copies/destination")).install);
    await screenshot(page, "copy-in");
  });

  test("an invited viewer joins, sees no admin pages, changes password, and is put out when removed", async () => {
    const { page: owner } = await visit("members");
    await press(owner, "Invite");
    await fill(owner, { Email: "sam@shop.example" }, "Make link");
    const link = await snippet(owner);

    const page = await newPage();
    await page.goto(link);
    await fill(page, { "Your name": "Sam", Password: "the first password" }, "Join");
    await page.getByRole("link", { name: "Settings" }).waitFor();
    await page.goto(`${headland.url}/settings/keys`);
    await see(page, "You may not use this section");
    await open(page, "Password");
    await fill(page, { "Current password": "wrong", "New password": PASSWORD }, "Change password");
    await see(page, "is not your password");
    const sections = await page
      .getByRole("navigation", { name: "Settings" })
      .getByRole("link")
      .allInnerTexts();
    expect(sections).toEqual(["Password", "Usage and cost", "Sources", "Storage"]);
    await fill(page, { "Current password": "the first password" }, "Change password");
    await see(page, "Your password is changed.");
    await page.goto(link);
    await see(page, "unknown, used or withdrawn");

    await page.goto(`${headland.url}/settings/usage`);
    await see(page, "Projected cost");
    expect(await page.getByRole("main").getByRole("button").count()).toBe(0);
    await owner.reload();
    await confirm(owner, "Sam", "Remove");
    await page.reload();
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
  });

  test("someone who is in two workspaces chooses one, and no link leads them to another site", async () => {
    const [one, other] = [await newTeam(headland), await newTeam(headland, "other team")];
    for (const { asOwner } of [one, other]) await newMember(headland, asOwner, "kim@shop.example", "admin");
    const page = await newPage();
    await page.goto(`${headland.url}/sign-in?next=//elsewhere.invalid`);
    await fill(page, { Email: "kim@shop.example", Password: PASSWORD }, "Sign in");
    await page.getByLabel("Workspace").selectOption({ label: "other team" });
    await press(page, "Sign in");
    await page.waitForURL(
      (url) => url.origin === headland.url && url.searchParams.get("workspace") === other.id,
    );
  });

  test("an environment shows its quota, and can be renamed and deleted from within, as can a workspace", async () => {
    const { page, team } = await visit("environments");
    await press(page, "New environment");
    await fill(page, { Name: "staging", "Daily quota": "10" }, "Save");
    await see(page, "10 events");
    const inStaging = withHeaders(team.asOwner, { "headland-environment": "staging" });
    await headland.must("POST", "/v1/events", Array(8).fill({ message: "m" }), inStaging);
    await page.getByLabel("Environment", { exact: true }).selectOption("staging");
    await see(page, "has used 80% of its daily quota of 10 events");

    await press(row(page, "staging"), "Change");
    await page.getByLabel("Silent").check();
    await fill(page, { Name: "preview", "Retention in days": "7", Shards: "2" }, "Save");
    await row(page, "preview silent 7 days 10 events 2").waitFor();
    await see(page, "This environment is silent");
    expect(page.url()).toContain("environment=preview");
    await press(page, "Delete");
    await fill(page, { "Type its name": "production" }, "Delete for good");
    await see(page, "That is not its name");
    await fill(page, { "Type its name": "preview" }, "Delete for good");
    await page.waitForURL((url) => !url.searchParams.has("environment"));
    await row(page, "production").waitFor();
    await row(page, "preview").waitFor({ state: "detached" });

    await open(page, "Workspaces");
    await press(row(page, team.id), "Delete");
    await fill(page, { "Type its name": "team" }, "Delete for good");
    await page.waitForURL(`${headland.url}/settings/workspaces`);
    expect((await headland.call("GET", `/v1/workspaces/${team.id}`)).status).toBe(404);
    await page.goto(`${headland.url}/?environment=nowhere`);
    await see(page, "no environment named nowhere");
  });

  test("rules act on what arrives, and sources and usage count it", async () => {
    const { page, must } = await visit("rules");
    await must("POST", "/v1/events", { route: "/healthz" });
    await press(page, "New rule");
    await fill(page, { Name: "People", Fields: "email", Pattern: "(" }, "Save rule");
    await see(dialog(page).getByRole("alert"), "pattern");
    await fill(page, { Pattern: "" }, "Save rule");
    await row(page, "People Hides email All").waitFor();
    await press(page, "New rule");
    await page.getByLabel("Drop").check();
    await select(page, "route:/healthz");
    await see(page, "This selects 1 event of the last hour");
    await expectSound(page);
    await fill(page, { Name: "Probes" }, "Save rule");
    await eventually(() => must("POST", "/v1/events", { route: "/healthz" })).toMatchObject({ dropped: 1 });
    await must("POST", "/v1/events", '{"email": "a@shop.example"}\n{broken');
    const { events } = await must("POST", "/v1/query", {
      timeframe: { from: "-1h", to: "+1m" },
      view: "events",
      search: "email:*",
    });
    expect(events).toMatchObject([{ email: "[REDACTED]" }]);
    await press(row(page, "Probes"), "Pause");
    await row(page, "Probes paused").waitFor();

    const counted = async () => (await must("GET", "/v1/sources")).items[0];
    await eventually(counted).toMatchObject({ rejected: 1 });
    await open(page, "Sources");
    await row(page, "events rejected is not valid JSON 1").waitFor();
    await row(page, 'events dropped matches the rule "Probes" 1').waitFor();
    await expectSound(page);
    await open(page, "Usage and cost");
    await see(page, "An estimate, not a bill");
    const month = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format(
      30 * (await counted()).batches,
    );
    await row(page, `Worker requests ${month} 10M`).waitFor();
    await expectSound(page);
  });

  test("a deletion is counted before it erases, and what is left can be downloaded or backed up", async () => {
    const { page, team, must } = await visit("deletions");
    await must("POST", "/v1/events", [
      { user: "ada" },
      { user: "ada", timestamp: Date.now() - 5 * 86_400_000 },
      { user: "bob" },
    ]);
    await press(page, "Delete events", "Count them");
    await see(page, "this would delete every event");
    await select(page, "user:ada");
    await press(page, "Count them");
    await see(page, "This selects 2 events of all time");
    await press(page, "Delete for good");
    await row(page, /complete 2$/).waitFor();

    await open(page, "Storage");
    await press(page, "Seal the logs now");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    expect((await readFile(await download.path(), "latin1")).slice(0, 4)).toBe("PAR1");
    expect((await must("GET", "/v1/storage")).events).toBe(1);

    await must("POST", "/v1/export");
    await eventually(async () => (await must("GET", "/v1/audit?type=export.*")).items).toHaveLength(1);
    await open(page, "Backup");
    await see(page, `headland export production-backup --url ${headland.url} --workspace ${team.id}`);
    await row(page, "Export begun").waitFor();
  });

  test("a change that its webhook refuses is a dead letter, and a retry delivers it", async () => {
    let status = 503;
    const receiver = await loopbackServer(() => [status, "", { "retry-after": "1" }]);
    const { page, must } = await visit("webhooks");
    await press(page, "New webhook");
    await page.getByLabel("query.*").check();
    await fill(page, { Name: "ops", Address: receiver.url }, "Make webhook");
    await press(page, "Done");
    await must("POST", "/v1/queries", { name: "Slow pages", query: { timeframe: { from: "-1h" } } });
    await eventually(async () => (await must("GET", "/v1/dead-letters")).items).toHaveLength(1);

    await open(page, "Dead letters");
    await row(page, /query.created Slow pages ops .*503/).waitFor();
    await expectSound(page);
    status = 200;
    await press(page, "Retry");
    await see(page, "No dead letters");
    const [{ id }] = (await must("GET", "/v1/channels")).items;
    await eventually(async () => (await must("GET", `/v1/channels/${id}/deliveries`)).items).toMatchObject([
      { status: "delivered" },
    ]);
  });

  test("a migration is refused with its cause, then copies, switches, switches back and finishes", async () => {
    const target = new Headland();
    onTestFinished(() => target.dispose());
    const [{ page, must }] = await Promise.all([visit("migrations"), target.start()]);
    await must("POST", "/v1/events", [{ message: "one" }, { message: "two" }]);
    await press(page, "New migration");
    await fill(page, { Address: target.url, Key: "wrong" }, "Start copying");
    await see(dialog(page).getByRole("alert"), "401");
    await fill(page, { Key: OWNER_KEY }, "Start copying");
    await see(page, "in-sync");
    await see(page, "with 2 events here and 2 there");
    await expectSound(page);

    await press(page, "Pause", "Resume");
    for (const [step, after] of [["Switch", "Switch back"], ["Switch"], ["Finish"]]) {
      await press(page, step);
      await press(dialog(page), step);
      await dialog(page).waitFor({ state: "detached" });
      if (after) await press(page, after);
    }
    await page.getByRole("heading", { name: "Another Headland finished" }).waitFor();
    expect((await must("GET", "/v1/migrations")).items).toMatchObject([{ finished: true, active: false }]);
  });

  test("the owner sees each part's health, sets a heartbeat, and is led to Headland's own events", async () => {
    const { page } = await visit("health");
    const { url, requests } = await loopbackServer();
    await row(page, /^Ingest .* Healthy$/).waitFor();
    await press(page, "Set an address");
    await fill(page, { Address: `${url}/secret`, Every: "never" }, "Save");
    await see(page, "expected a span");
    await fill(page, { Every: "1h" }, "Save");
    await see(page, /^sent$/);
    expect(requests).toMatchObject([{ url: "/secret" }]);
    await screenshot(page, "health");
    await press(page, "Stop");
    await press(dialog(page), "Stop");
    await see(page, "None is set");
    await page.getByRole("link", { name: "Headland's own events" }).click();
    await see(page, "Every part that was checked is healthy.");
  });

  test("every section is sound on a phone, in the dark", async () => {
    const { page, must } = await visit("", { ...PHONE, colorScheme: "dark" });
    await must("POST", "/v1/events", '{"a": 1}\n{broken');
    const sections = page.getByLabel("Section", { exact: true });
    await sections.waitFor();
    for (const name of await sections.locator("option").allInnerTexts()) {
      await sections.selectOption(name);
      await page.getByRole("heading", { name, level: 1 }).waitFor();
      await eventually(() => page.getByText("Loading…").count()).toBe(0);
      expect(await page.getByRole("alert").allInnerTexts()).toEqual([]);
      await expectSound(page);
    }
  });
});
