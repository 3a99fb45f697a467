import { routeOf } from "../../workspace/sharing/addresses.ts";

/**
 * In a frame, or with `?embed`, the page is a guest: it neither shows nor overwrites the visitor's
 * stored work, and it leaves the browser's history alone.
 */
export const IS_EMBEDDED =
  window.top !== window || new URLSearchParams(location.search).has("embed");

/** A served work's address lasts no longer than its process, so nothing is stored under it. */
export const IS_SERVED = routeOf(location.hash)?.to === "served";

/** Where the whole playground is. */
export const OWN_ADDRESS = location.origin + location.pathname;
