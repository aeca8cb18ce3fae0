import type { Locator, Page } from "playwright-core";
import { type NewPage, signedIn } from "./browser.ts";
import type { Headland } from "./headland.ts";
import { newTeam } from "./teams.ts";

/** Opens a page as the install's owner, in a new workspace that has these events. */
export function visiting(newPage: NewPage, headland: Headland) {
  return async (events: object[] | string = [], path = "/explore", options = {}) => {
    const team = await newTeam(headland);
    const send = (batch) => headland.must("POST", "/v1/events", batch, team.asKey);
    if (events.length > 0) await send(events);
    return { page: await signedIn(newPage, headland, path, { workspace: team.id, ...options }), team, send };
  };
}

/** One event every 5 s, newest first. Every tenth is an error. */
export const traffic = (length: number) =>
  Array.from({ length }, (_, n) => ({
    timestamp: Date.now() - (n + 1) * 5000,
    level: n % 10 === 0 ? "error" : "info",
    message: `order ${n} ${n % 10 === 0 ? "timed out" : "placed"}`,
    route: n % 2 === 0 ? "/pay now" : "/cart",
  }));

const squeezed = (texts: string[]) => texts.map((text) => text.replaceAll(/\s+/g, " ").trim());

export const rows = (page: Page) =>
  page.getByRole("region", { name: "Events", exact: true }).locator(".event-row");
export const lines = async (page: Page) => squeezed(await rows(page).allInnerTexts());
export const searchBox = (page: Page) => page.getByRole("combobox", { name: "Search", exact: true });

/** The text of each row in a table's body. */
export async function tableOf(page: Page | Locator, name: string): Promise<string[]> {
  return squeezed(await page.getByRole("table", { name }).locator("tbody tr").allInnerTexts());
}

export async function search(page: Page, text: string): Promise<void> {
  await searchBox(page).fill(text);
  await page.keyboard.press("Enter");
}

export const openTab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Explore" }).getByRole("link", { name }).click();

/** Opens a picker, types, and chooses what was typed. */
export async function pick(page: Page, picker: string | RegExp, text: string): Promise<void> {
  await page.getByRole("button", { name: picker, exact: true }).click();
  await page.getByRole("textbox", { name: "Find" }).fill(text);
  await page.getByRole("option").getByText(text, { exact: true }).click();
}

/** Drags over the first chart, between two points given as shares of its width and height. */
export async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  const surface = page.locator(".chart-surface").first();
  await surface.hover();
  const { x, y, width, height } = await surface.boundingBox();
  await page.mouse.move(x + width * from[0], y + height * from[1]);
  await page.mouse.down();
  await page.mouse.move(x + width * to[0], y + height * to[1]);
  await page.mouse.up();
}
