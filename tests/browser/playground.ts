import { test as base, expect, type Locator, type Page } from "@playwright/test";

/** The page, as the tests speak of it. */
export class Playground {
  readonly page: Page;
  readonly status: Locator;
  readonly results: Locator;
  readonly source: Locator;

  constructor(page: Page) {
    this.page = page;
    this.status = page.getByRole("status", { name: "Model status" });
    this.results = page.getByRole("region", { name: "Results" });
    this.source = page.getByRole("textbox", { name: "Model source" });
  }

  /** Drops files onto the editor, which would take them itself if the page did not. */
  async drop(files: Record<string, string | number[]>): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle((entries) => {
      const transfer = new DataTransfer();
      for (const [name, content] of entries) {
        const part = typeof content === "string" ? content : Uint8Array.from(content);
        transfer.items.add(new File([part], name));
      }
      return transfer;
    }, Object.entries(files));
    for (const type of ["dragenter", "dragover", "drop"]) {
      await this.page.locator(".cm-content").dispatchEvent(type, { dataTransfer });
    }
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  header(plan: string): Locator {
    return this.page.locator(`th[data-plan="${plan}"]`);
  }

  /** An element's value in each column. */
  row(position: string): Locator {
    const header = this.page.getByRole("rowheader", { name: position, exact: true });
    return this.page.getByRole("row").filter({ has: header }).getByRole("cell");
  }

  async showWords(): Promise<void> {
    await this.page.getByRole("radio", { name: "Words" }).click();
  }
}

/** Each test starts on the opening example, and fails on any error in the console. */
export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    const playground = new Playground(page);
    await page.goto("/");
    await expect(playground.header("float8_e4m3fn")).toContainText("flags");
    await use(playground);
    expect(errors).toEqual([]);
  },
});
