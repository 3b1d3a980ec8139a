// Chromium, and a page as the tests handle it.

import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { chromiumPath } from "./program.js";

const browser = await chromium.launch({ executablePath: chromiumPath() });
after(() => browser.close());

export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
export const SIDEWAYS_PHONE = { ...PHONE, viewport: { width: 844, height: 390 } };
export const LAPTOP = { viewport: { width: 1280, height: 800 } };

// Opens `url`, and fails the test on any script error, or on a request that `isAllowed` does not accept.
export async function openPage(t, url, options = {}, isAllowed = () => false) {
  const context = await browser.newContext(options);
  const [page, trouble] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || isAllowed(request.url()) || trouble.push(request.url()));
  t.after(() => context.close().then(() => assert.deepEqual(trouble, [])));
  await page.goto(url);
  // A dialog's board lies over the page's, and comes first.
  const cell = (place) => page.locator(`[data-place="${place}"]`).first();
  const centre = async (place) => {
    const { x, y, width, height } = await page.waitForFunction((it) => document.querySelector(`[data-place="${it}"]`)?.getBoundingClientRect().toJSON(), place).then((box) => box.jsonValue());
    return [x + width / 2, y + height / 2];
  };
  return {
    page,
    cell,
    piece: (place) => cell(place).getAttribute("data-piece"),
    text: (selector) => page.locator(selector).first().innerText(),
    // Waits until there is such an element on show.
    see: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    // Where the place is on the screen: nothing is scrolled to reach it.
    async pick(...places) {
      for (const place of places) await (options.hasTouch ? page.touchscreen.tap(...(await centre(place))) : page.mouse.click(...(await centre(place))));
    },
    async drag(from, to) {
      await page.mouse.move(...(await centre(from)));
      await page.mouse.down();
      await page.mouse.move(...(await centre(to)), { steps: 4 });
      await page.mouse.up();
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    // Fails unless each element is wholly on the screen, with nothing over its middle.
    async assertOnScreen(...selectors) {
      for (const selector of selectors) {
        const isSeen = await page.locator(selector).first().evaluate((node) => {
          const { left, top, right, bottom } = node.getBoundingClientRect();
          const isInside = left >= -1 && top >= -1 && right <= innerWidth + 1 && bottom <= innerHeight + 1 && bottom > top;
          return isInside && node.parentElement.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
        });
        assert.ok(isSeen, `${selector} is off the screen of ${JSON.stringify(options.viewport)}`);
      }
    },
  };
}
