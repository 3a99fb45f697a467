// What an address can say. The page needs this at once, so it imports nothing.

export type Route =
  | { readonly to: "index" }
  | { readonly to: "lesson"; readonly name: string }
  /** The work that the page's own server holds, as the Python package's does. */
  | { readonly to: "served" }
  /** Anything else is taken for packed work, which may turn out to be damaged. */
  | { readonly to: "packed"; readonly text: string };

export function fragmentOf(route: Route): string {
  switch (route.to) {
    case "index":
      return "#lessons";
    case "served":
      return "#served";
    case "packed":
      return `#${route.text}`;
    case "lesson":
      return `#lesson/${route.name}`;
  }
}

/** Whatever fragment `base` has is replaced. */
export function addressOf(route: Route, base: string): string {
  return new URL(fragmentOf(route), base).href;
}

/** Percent-encoding may have been applied more than once, as by the link scanners of mail. */
function unescaped(text: string): string {
  return text.replace(/%(?:25)*([0-9a-f]{2})/gi, (_, code) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** Line breaks, the marks that quote a reply, and those that break long words unseen. */
function unwrapped(text: string): string {
  return text.replace(/=\r?\n|[\s>\u00ad\u200b]/g, "");
}

/** Null for an empty fragment. Punctuation after it is passed over. */
export function routeOf(fragment: string): Route | null {
  const text = unescaped(fragment).replace(/^#/, "");
  const name = /^lesson\/([\w-]+)/.exec(text.toLowerCase())?.[1];
  if (name !== undefined) {
    return { to: "lesson", name };
  }
  if (text === "served") {
    return { to: "served" };
  }
  if (/^lessons\b/i.test(text)) {
    return { to: "index" };
  }
  return /\w/.test(text) ? { to: "packed", text: unwrapped(text) } : null;
}

/** Before the link may stand a few words, but nothing that begins a model or a comment in one. */
const LEADING_LINK = /^(?:[^#={/]{0,200}https?:\/\/[^#]{1,2000})?#(?=v\d+\.|lessons|lesson\/)/i;

/** The route of a link that was pasted or saved as text. Null if the text is something else. */
export function routeInText(text: string): Route | null {
  const plain = unescaped(text).trim();
  // "#lesson 3" may as well be the first line of a formula.
  const isComment = /^#(?!v\d+\.\d+\.\w{4})/.test(plain);
  const isLink = !isComment && LEADING_LINK.test(unwrapped(plain));
  return isLink ? routeOf(plain.slice(plain.indexOf("#") + 1).trimStart()) : null;
}

/** Whether it can be reached only from the machine that it is opened on. */
export function isLocal(address: string): boolean {
  const { hostname } = new URL(address);
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname);
}

export function isWebAddress(text: string): boolean {
  return URL.canParse(text) && ["http:", "https:"].includes(new URL(text).protocol);
}

/** As the page's Content Security Policy allows, and with no password for a link to give away. */
export function isFetchable(text: string): boolean {
  if (!isWebAddress(text)) {
    return false;
  }
  const { protocol, hostname, username, password } = new URL(text);
  const isAllowed = protocol === "https:" || ["localhost", "127.0.0.1"].includes(hostname);
  return isAllowed && !username && !password;
}
