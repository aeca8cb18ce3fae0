import { exec } from "node:child_process";
import { promisify } from "node:util";
import Cloudflare from "cloudflare";
import Fastly from "fastly";
import { afterEach, expect, test, vi } from "vitest";
import {
  addressOf,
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
import { counting, Site } from "#tests/support/site";
import { newMember } from "#tests/support/teams";
import { useHeadland } from "#tests/support/use-headland";

// Each test walks through many pages.
vi.setConfig({ testTimeout: 180_000 });

const headland = useHeadland({ flags: ["--simulate-network"] });

const TAGGED = { "cache-control": "s-maxage=600, max-age=0", "surrogate-key": "post-1" };

describeInBrowser("the cache's pages", (newPage) => {
  const sites: Site[] = [];
  afterEach(async () => {
    await headland.setFaults();
    await Promise.all(sites.splice(0).map((site) => site.close()));
  });

  async function visit(tab: string, settings = {}, options = {}) {
    const tagged = counting(TAGGED);
    const site = await Site.open(
      headland,
      (request, ...rest) =>
        (request.url === "/cart" ? counting({ "cache-control": "private" }) : tagged)(request, ...rest),
      settings,
    );
    sites.push(site);
    const page = await signedIn(newPage, headland, `/cache/${site.zone}${tab}`, options);
    return { site, page, zone: () => headland.must("GET", `/v1/zones/${site.zone}`) };
  }

  const open = (page, name: string) => page.getByRole("link", { name, exact: true }).click();
  const row = (page, table: string, name: string | RegExp) =>
    page.getByRole("table", { name: table, exact: true }).getByRole("row", { name });
  const dialog = (page) => page.getByRole("dialog");
  const stored = (site: Site, path: string) =>
    eventually(async () => (await site.visit(path)).cache).toBe("hit");

  test("traffic leads to a URL, which is inspected, purged, and then fetched afresh", async () => {
    const { site, page } = await visit("");
    await see(page, "No requests in this time");
    await stored(site, "/post");
    const { text: old } = await site.visit("/post");
    await site.visit("/cart");
    await eventually(() =>
      headland.must("POST", "/v1/query", {
        timeframe: { from: "-1h" },
        search: `zone:"${site.zone}" path:/cart`,
      }),
    ).toMatchObject({ rows: [{ count: 1 }] });

    await page.reload();
    await row(page, "Why requests missed", "private The response says private. 1").waitFor();
    await row(page, "Top URLs", /\/cart 1 .*\b0%/).waitFor();
    await expectSound(page);
    await open(page, "/post");
    await see(page, "Fresh in 1 of 9 regions.");
    await row(page, "Copies by region", "Eastern North America fresh").waitFor();

    await press(page, "Purge this URL");
    await see(page, "1 stored response removed.");
    await see(page, "No copy was found.");
    expect((await site.visit("/post")).text).not.toBe(old);
    await expectSound(page);

    await fill(page, { URL: "/cart" }, "Inspect");
    await see(page, "no: private");
    await fill(page, { URL: "elsewhere.example/" }, "Inspect");
    await see(page.getByRole("alert"), "elsewhere.example");
  });

  test("a URL that is inspected without its port leads to the copy that has one", async () => {
    const { site, page } = await visit("/inspect");
    const headers = { host: `${site.host}:8788` };
    await eventually(async () => (await site.visit("/post", { headers })).cache).toBe("hit");
    await fill(page, { URL: "/post" }, "Inspect");
    await open(page, "Inspect that");
    await page.getByText("Fresh in 1 of 9 regions.", { exact: true }).waitFor();
  });

  test("a purge names the region that it waits for, warns if nothing matched, and is in the history", async () => {
    const { site, page } = await visit("/purge?tag=post-1");
    await stored(site, "/post");
    await headland.setFaults({ down: ["afr"] });
    await page.getByLabel("Soft purge").check();
    await press(page, "Purge");
    await see(page, "8 of 9 regions confirmed");
    await row(page, "Regions", "Africa waiting").waitFor();
    await headland.setFaults();
    await see(page, "1 stored response marked stale.");

    await page.getByLabel("Prefixes").check();
    await page.getByLabel("Soft purge").uncheck();
    await fill(page, { "Prefixes to purge": "/nowhere/" }, "Purge");
    await see(page, "Nothing that is stored matched");
    await expectSound(page);

    await open(page, "History");
    const missed = row(page, "Purges", new RegExp(`prefix ${site.host}/nowhere/ Owner .* hard nothing`));
    await missed.waitFor();
    await row(page, "Latency by starting region", "Eastern North America 2 0").waitFor();
    await expectSound(page);
    await page.getByLabel("Tag").fill("POST-1");
    await page.keyboard.press("Enter");
    await missed.waitFor({ state: "detached" });
    await open(page, "tag post-1");
    await see(dialog(page), "marked stale");
    await open(dialog(page), "Trace");
    await page.waitForURL(/\/traces\/[\da-f]{32}/);
  });

  test("each client's snippet purges the zone as it stands, with the key that the page makes", async () => {
    const { site, page } = await visit("/clients?from=-2h");
    await press(page, "Make a key and fill it in");
    await see(page, "The key is filled in below");
    await expectSound(page);
    await screenshot(page, "cache-clients");
    const inShell = (text) => promisify(exec)(text);
    const inScript = (text) =>
      new Function("Cloudflare", "Fastly", `return (async () => {${text}})()`)(Cloudflare, Fastly);
    const clients = { HTTP: inShell, "Cloudflare SDK": inScript, "Fastly client": inScript, PURGE: inShell };
    for (const [name, run] of Object.entries(clients)) {
      await stored(site, "/post");
      const shown = await page.getByRole("region", { name, exact: true }).locator("code").innerText();
      const text = shown.replace(`https://${site.host}`, `-H "Host: ${site.host}" ${headland.edgeUrl}`);
      // Without our address, a client would call its own service.
      expect(text).toContain(name === "PURGE" ? headland.edgeUrl : headland.url);
      await run(text);
      expect((await site.visit("/post")).cache, name).toMatch(/^fwd/);
    }
    await open(page, "History");
    await eventually(() => row(page, "Purges", `Purges ${site.host}`).count()).toBe(4);
    expect(addressOf(page).from).toBe("-2h");
  });

  test("rules are made, moved and deleted, and an edit that changes nothing keeps every setting", async () => {
    const whole = {
      name: "Whole",
      when: {
        hosts: ["*.example"],
        paths: ["/a b/*", "*.css"],
        headers: [{ name: "x-draft", value: "a: b" }],
      },
      bypass: false,
      edgeSeconds: 0,
      staleIfErrorSeconds: 60,
      statuses: [200, 404],
      stripSetCookie: false,
      key: { cookies: [], headers: ["accept-language"] },
    };
    const { site, page, zone } = await visit("/rules", { rules: [whole] });
    await press(page, "Edit");
    await expectSound(page);
    await fill(page, { Name: "Renamed" }, "Save rule");
    await see(page, "Renamed");
    expect((await zone()).rules).toEqual([{ ...whole, name: "Renamed" }]);

    await press(page, "New rule");
    await fill(page, { Name: "Drafts", Paths: "drafts", "Default lifetime": "5" }, "Save rule");
    await see(dialog(page), "expected a path such as");
    await page.getByLabel("Then").selectOption("Bypass the cache");
    await fill(page, { Paths: "/drafts/*" }, "Save rule");
    await press(page, "Move Drafts up");
    await row(page, "Rules", "1 Drafts Path /drafts/* Bypass the cache").waitFor();
    await eventually(async () => (await site.visit("/drafts/1")).cache).toBe("fwd=bypass; detail=rule");
    await press(row(page, "Rules", "Renamed"), "Delete");
    await press(dialog(page), "Delete");
    await page.getByLabel("For publishers").click();
    await eventually(zone).toMatchObject({ preset: "publisher", rules: [{ name: "Drafts" }] });
  });

  test("a zone is made, has its settings changed, gets a hook, and is deleted", async () => {
    const { site, page } = await visit("");
    await page.goto(`${headland.url}/cache`);
    await press(page, "New zone");
    await fill(page, { Name: "Blog", Hosts: site.host, Origin: site.origin }, "Make zone");
    await see(dialog(page), "belongs to another zone");
    await fill(page, { Hosts: "blog.example\nwww.blog.example" }, "Make zone");
    await page.waitForURL(/\/cache\/\w+/);
    const path = `/v1/zones/${new URL(page.url()).pathname.split("/")[2]}`;
    const tab = (name: string) => open(page.getByRole("navigation", { name: "Zone" }), name);

    await tab("Settings");
    await press(page, "Add a fallback");
    await page.getByLabel("Address").last().fill(`${site.origin}/spare`);
    await press(page, "Try it sooner", "Save origins");
    await fill(page, { "Reserve, MiB": "2" }, "Save tiers");
    await page.getByRole("checkbox", { name: "Africa" }).uncheck();
    await page.getByLabel("Shield").selectOption("weur");
    await press(page, "Save regions");
    await page.getByLabel("Pass everything through").check();
    await press(page, "Save requests");
    await eventually(() => headland.must("GET", path)).toMatchObject({
      hosts: ["blog.example", "www.blog.example"],
      origins: [{ url: `${site.origin}/spare` }, { url: site.origin }],
      maxBytes: 1024 ** 3,
      reserveBytes: 2 * 1024 ** 2,
      regions: ["wnam", "enam", "sam", "weur", "eeur", "apac", "oc", "me"],
      shield: "weur",
      passThrough: true,
      tracing: true,
    });
    await expectSound(page);
    await tab("Traffic");
    await see(page, "Pass-through is on");

    await tab("Hooks");
    await press(page, "New hook");
    await fill(page, { Name: "CMS", Tags: "post-{id}\nauthor-{author}" }, "Make hook");
    await see(dialog(page), /\/v1\/purge-hooks\/\w+\/deliveries/);
    await press(page, "Done", "Try");
    await fill(page, { Payload: '{"id": 7}' }, "Preview");
    await see(dialog(page), "post-7");
    await see(dialog(page), "author-{author}");
    await expectSound(page);
    await press(page, "Cancel");

    await tab("Settings");
    await press(page, "Delete zone");
    await press(dialog(page), "Delete zone");
    await page.waitForURL(`${headland.url}/cache`);
    expect((await headland.call("GET", path)).status).toBe(404);
  });

  test("a viewer on a phone can inspect, and is offered nothing that purges or changes", async () => {
    const as = await newMember(headland, {}, "viewer@shop.example", "viewer");
    const rules = [{ name: "Pages", defaultSeconds: 60 }];
    const { page } = await visit("/inspect?url=/post", { rules }, { as, ...PHONE, colorScheme: "dark" });
    const main = page.getByRole("main");
    await see(page, "No copy was found.");
    expect(await main.getByRole("button").allInnerTexts()).toEqual(["Inspect"]);
    await expectSound(page);
    const tabs = page.getByRole("navigation", { name: "Zone" });
    expect(await tabs.getByRole("link").allInnerTexts()).toEqual([
      "Traffic",
      "Inspect",
      "History",
      "Rules",
      "Clients",
      "Settings",
    ]);
    await open(tabs, "Rules");
    await see(page, "Default lifetime: 60 s");
    expect(await main.getByRole("button").count()).toBe(0);
    await expectSound(page);
    await open(tabs, "Settings");
    expect(await page.getByLabel("Hosts").isDisabled()).toBe(true);
    await expectSound(page);
  });
});
