/** In characters. Every browser takes this many, and most chat and mail programs do. */
export const LONGEST_LINK = 32_000;

/** Past this, some chat and mail programs cut a link off. */
export const LONGEST_SAFE_LINK = 2_000;

/** In bytes, once unpacked. */
export const LARGEST_CONTENT = { link: 16 * 2 ** 20, "workspace file": 2 ** 30 } as const;

/** In bytes: all that a link or a workspace file holds beside its files. */
export const LARGEST_DOCUMENT = 4 * 2 ** 20;

/** In bytes, of all the files that one link has at addresses. */
export const LARGEST_DOWNLOAD = 2 ** 30;
