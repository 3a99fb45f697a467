import { expect, type Locator, type Page } from "@playwright/test";
import { test as base } from "./guarded.ts";

/** The page, as the tests speak of it. */
export class Playground {
  readonly page: Page;
  readonly status: Locator;
  readonly results: Locator;
  readonly source: Locator;
  readonly findings: Locator;
  readonly inspector: Locator;

  constructor(page: Page) {
    this.page = page;
    this.status = page.getByRole("status", { name: "Model status" });
    this.results = page.getByRole("region", { name: "Results" });
    this.findings = page.getByRole("list", { name: "Findings" });
    this.inspector = page.getByRole("region", { name: "Inspector" });
    this.source = page.getByRole("textbox", { name: "Model source" });
  }

  async drop(files: Record<string, string | number[]>, target = "main"): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle((entries) => {
      const transfer = new DataTransfer();
      for (const [name, content] of entries) {
        const part = typeof content === "string" ? content : Uint8Array.from(content);
        transfer.items.add(new File([part], name));
      }
      return transfer;
    }, Object.entries(files));
    for (const type of ["dragenter", "dragover", "drop"]) {
      await this.page.locator(target).dispatchEvent(type, { dataTransfer });
    }
    // Until then, a click would go to the work that the files are about to replace.
    await expect(this.page.locator("main")).toHaveAttribute("aria-busy", "false");
  }

  /** Replaces the source. `fill` would race with the editor, which keeps a selection of its own. */
  async write(text: string): Promise<void> {
    await this.source.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** A column's title and verdict. */
  header(title: string): Locator {
    return this.page.locator(`[data-title="${title}"]`);
  }

  /** A node or a folded scope in the graph. */
  box(title: string): Locator {
    return this.page.locator(`.box[aria-label^="${title},"]`);
  }

  async openTab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  async choose(menu: string, item: string | RegExp): Promise<void> {
    await this.button(menu).click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  async addColumn(plan: string): Promise<void> {
    await this.button("+ Add column").click();
    await this.page.getByRole("textbox", { name: "Plan" }).fill(plan);
    await this.page.keyboard.press("Enter");
  }

  /** An element's value in each column. */
  row(position: string): Locator {
    const header = this.page.getByRole("rowheader", { name: position, exact: true });
    return this.page.getByRole("row").filter({ has: header }).getByRole("cell");
  }

  /** Chooses a tab of the details, or one of a row of segments. */
  async show(name: string): Promise<void> {
    const named = (role: "radio" | "tab") => this.page.getByRole(role, { name, exact: true });
    await named("radio").or(named("tab")).click();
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
    await expect(playground.findings).toContainText("overflows float16");
    await use(playground);
    expect(errors).toEqual([]);
  },
});
