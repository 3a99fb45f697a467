/**
 * React Aria brings its messages in over thirty languages. The page is in English, so each of the
 * others is replaced by that.
 * @returns {import("vite").Plugin}
 */
export function englishOnly() {
  const otherLanguage = /(?<=\/intl\/(?:[\w-]+\/)?)(?!en-US)[a-z]{2}-[A-Z]{2}(?=\.mjs$)/;
  return {
    name: "english-only",
    enforce: "pre",
    resolveId: {
      filter: { id: /[a-z]{2}-[A-Z]{2}\.mjs$/ },
      handler(source, importer) {
        const english = source.replace(otherLanguage, "en-US");
        return english === source ? null : this.resolve(english, importer);
      },
    },
  };
}
