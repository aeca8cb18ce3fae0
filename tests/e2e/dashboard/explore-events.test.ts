import { expect, test } from "vitest";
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
} from "#tests/support/browser";
import {
  drag,
  lines,
  openTab,
  pick,
  rows,
  search,
  searchBox,
  tableOf,
  traffic,
  visiting,
} from "#tests/support/explore";
import { useHeadland } from "#tests/support/use-headland";

const headland = useHeadland();

describeInBrowser("Explore's events", (newPage) => {
  const visit = visiting(newPage, headland);

  test("searching, filtering and zooming are all in the address, and Back undoes each", async () => {
    const { page } = await visit(traffic(600));
    await see(page, "600 events");
    await search(page, 'level:error "timed');
    await see(page, "At character 13: this quote is never closed");
    expect(await page.locator("mark").innerText()).toBe('"timed');
    await search(page, 'message~"("');
    await page
      .getByRole("alert")
      .filter({ hasText: /regular expression/ })
      .waitFor();

    await search(page, "order");
    await rows(page).first().click();
    await press(page, "Filter by route: /pay now");
    await see(page, "300 events");
    await press(page, "error 60");
    await see(page, "60 events");
    expect(addressOf(page).q).toBe('order route:"/pay now" level:error');

    await drag(page, [0.5, 0.5], [0.75, 0.5]);
    await see(page, /^(18|19|20) events/);
    const { from, to } = addressOf(page);
    expect((Date.now() - Date.parse(from)) / 60_000).toBeCloseTo(31, -0.8);
    expect((Date.parse(to) - Date.parse(from)) / 60_000).toBeCloseTo(15.5, -0.5);
    await page.reload();
    await see(page, /^(18|19|20) events/);

    await page.goBack();
    await see(page, "60 events");
    await page.goBack();
    await see(page, "300 events");
    expect(await searchBox(page).inputValue()).toBe('order route:"/pay now"');
  });

  test("a range is entered and shown in local time or UTC", async () => {
    const { page } = await visit();
    await press(page, /^Time range/);
    await fill(page, { From: "2024-03-09T12:00", To: "2024-03-09T11:00" }, "Apply");
    await see(page, "The end must come after the start.");
    await fill(page, { To: "2024-03-09T13:00" }, "Apply");
    await see(page, "Mar 9, 2024, 12:00 – 13:00");
    expect(addressOf(page)).toMatchObject({ from: "2024-03-09T06:30:00Z", to: "2024-03-09T07:30:00Z" });
    await press(page, "Account");
    await page.getByLabel("UTC", { exact: true }).check();
    await see(page, "Mar 9, 2024, 06:30 – 07:30 (UTC)");
  });

  test("a long list is paged and virtualised, and a link finds a row far down it", async () => {
    const { page } = await visit(traffic(350));
    await rows(page).first().waitFor();
    const height = await page.evaluate(() => document.documentElement.scrollHeight);
    await page.mouse.wheel(0, height);
    await see(page, "order 101 ");
    expect(await page.evaluate(() => scrollY)).toBeLessThan(height);
    await eventually(async () => {
      await page.mouse.wheel(0, 5000);
      return (await lines(page)).at(-1);
    }).toContain("order 349 ");
    expect(await rows(page).count()).toBeLessThan(60);

    await rows(page).last().focus();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Filter by message: order 348 placed" }).waitFor();
    const other = await page.context().newPage();
    await other.goto(page.url());
    await see(other.getByRole("region", { name: "The linked event" }), "order 348 placed");
  });

  test("a live view takes in new events, but moves no row while one is open", async () => {
    const { page, send } = await visit(traffic(3), "/explore", { ownClock: true });
    await rows(page).first().click();
    await send([{ message: "fresh" }]);
    await page.clock.fastForward(5000);
    await see(page, "4 events");
    expect(await rows(page).count()).toBe(3);
    await rows(page).first().click();
    await see(page, /^Live$/);
    await page.clock.fastForward(5000);
    await eventually(async () => (await lines(page))[0]).toContain("fresh");
  });

  test("a search that is overtaken is cancelled, and a failure is shown until a retry works", async () => {
    const { page } = await visit(traffic(20));
    await see(page, "20 events");
    await page.route("**/v1/query", (route) => route.request().postData().includes("slow") || route.abort());
    const sent = page.waitForRequest((request) => request.postData()?.includes("slow"));
    await search(page, "slow");
    const slow = await sent;
    await search(page, "level:error");
    await eventually(() => slow.failure()?.errorText).toBe("net::ERR_ABORTED");
    await see(page, "Headland cannot be reached.");
    await page.unroute("**/v1/query");
    await press(page, "Try again");
    await see(page, "2 events");
  });

  test("a sampled result says so and offers the exact one", async () => {
    const { page } = await visit(traffic(500), "/explore?resolution=10");
    await see(page, "estimated from a sample of 1 in 10");
    await press(page, "Count exactly");
    await page.getByRole("heading", { name: "500 events", exact: true }).waitFor();
    expect(addressOf(page).resolution).toBe("exact");
  });

  test("hostile text stays text, and can be filtered by", async () => {
    const markup = `<img src=x onerror="document.title='run'"></script>" OR * \\`;
    const event = `{"message":${JSON.stringify(markup)},"service":"<b>s</b>","__proto__":"own","<i>k</i>":"javascript:1"}`;
    const { page } = await visit(`${event}\n{"message":"other"}`);
    for (const field of [`message: ${markup}`, "__proto__: own", "<i>k</i>: javascript:1"]) {
      await see(page, "2 events");
      await rows(page).filter({ hasText: markup }).click();
      await press(page, `Filter by ${field}`);
      await see(page, "1 event");
      expect(await page.locator("main :is(img, b, script, a[href^=javascript])").count()).toBe(0);
      await press(page, "Clear the search");
    }
  });

  test("the search box completes a field, then those of its values that the rest of the search leaves", async () => {
    const { page } = await visit([...traffic(4), { level: "warn", route: "/other" }]);
    await see(page, "5 events");
    const suggestions = () => page.getByRole("listbox").getByRole("option").locator(".mono").allInnerTexts();
    await page.keyboard.press("/");
    await page.keyboard.type("order rou");
    await eventually(suggestions).toEqual(["route"]);
    await page.keyboard.press("Tab");
    await eventually(async () => (await suggestions()).sort()).toEqual(["/cart", "/pay now"]);
    await expectSound(page);
    await page.keyboard.type("pay");
    await eventually(suggestions).toEqual(["/pay now"]);
    for (const key of ["ArrowDown", "Enter", "Enter"]) await page.keyboard.press(key);
    await see(page, "2 events");
    expect(addressOf(page).q).toBe('order route:"/pay now"');
  });

  test("columns are chosen and ordered by, and a row leads to its neighbours and its trace", async () => {
    const traceId = "ab".repeat(16);
    const sizes = [
      ["api", 5],
      ["api", 900],
      ["web", 7],
      ["api", 20],
    ];
    const events = sizes.map(([service, size], n) => ({
      timestamp: Date.now() - 9000 + n,
      service,
      size,
      message: `m${n}`,
      traceId,
    }));
    const { page } = await visit(events, "/explore", { ...PHONE, colorScheme: "dark" });
    await pick(page, "Column", "size");
    await press(page, "Remove the column level", "Order by size");
    const listed = async () => (await lines(page)).map((line) => line.split(" ").slice(3).join(" "));
    await eventually(listed).toEqual(["api 900 m1", "api 20 m3", "web 7 m2", "api 5 m0"]);
    await press(page, "Order by size");
    await eventually(listed).toEqual(["api 5 m0", "web 7 m2", "api 20 m3", "api 900 m1"]);
    await press(page, "Order by time", "Order by time");
    await eventually(listed).toEqual(["api 5 m0", "api 900 m1", "web 7 m2", "api 20 m3"]);
    await search(page, "message:m1");
    await eventually(() => rows(page).count()).toBe(1);
    await rows(page).click();
    await expectSound(page);
    await screenshot(page, "explore-events");

    await press(page, "Surrounding lines");
    const around = () => page.getByRole("dialog").locator("li .event-text").allInnerTexts();
    await eventually(async () => (await around()).join("")).toMatch(/^m0\s*m1\s*m3\s*$/);
    await page.getByRole("radio", { name: "Everything" }).click();
    await eventually(async () => (await around()).length).toBe(4);
    await expectSound(page);
    await press(page, "Close");
    await page.getByRole("link", { name: "Open the trace" }).click();
    await page.waitForURL(`**/traces/${traceId}?*`);
  });

  test("the tail shows what matches as it comes, holds still when paused, and outlives its socket", async () => {
    const { page, send } = await visit([], "/explore?q=level:error", { ownClock: true });
    await see(page, "Send your first event");
    await openTab(page, "Live tail");
    await see(page, /^Live$/);
    await send([
      { level: "info", message: "unwanted" },
      { level: "error", message: "first" },
    ]);
    await eventually(() => lines(page)).toEqual([expect.stringContaining("first")]);

    await press(page, "Pause");
    await send([{ level: "error", message: "second" }]);
    await see(page, "1 event, and 1 more while paused");
    expect(await rows(page).count()).toBe(1);
    await press(page, "Resume");

    const renewed = page.waitForEvent("websocket");
    await page.clock.fastForward("04:50");
    let isHeard = false;
    (await renewed).once("framereceived", () => {
      isHeard = true;
    });
    // The new socket is sent only what comes once it is open.
    let sent = 2;
    await eventually(async () => {
      await send([{ level: "error", message: `later ${sent++}` }]);
      return isHeard;
    }).toBe(true);
    await see(page, `${sent} events`);
    await search(page, 'message~"("');
    await see(page.getByRole("alert"), "regular expression");
  });

  test("patterns are listed by how common they are, and each leads to just its events", async () => {
    const logs = [1, 2, 3].map((n) => ({ service: "api", message: `user ${n} paid` }));
    const { page, team } = await visit([...logs, { service: "web", message: "disk is full" }]);
    await eventually(
      async () => (await headland.must("GET", "/v1/patterns", undefined, team.asKey)).items.length,
    ).toBe(2);
    await openTab(page, "Patterns");
    await eventually(() => tableOf(page, "Patterns")).toEqual([
      expect.stringContaining("3 user <*> paid api"),
      expect.stringContaining("1 disk is full web"),
    ]);
    await expectSound(page);
    await screenshot(page, "explore-patterns");
    await pick(page, "Service", "api");
    await eventually(async () => (await tableOf(page, "Patterns")).length).toBe(1);
    await page.getByRole("link", { name: "user <*> paid" }).click();
    await see(page, "3 events");
  });
});
