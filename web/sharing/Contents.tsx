interface ContentsProps {
  readonly holder: "link" | "file";
  readonly items: readonly string[];
}

export function Contents({ holder, items }: ContentsProps) {
  return (
    <section aria-label={`What the ${holder} holds`}>
      <h3>Anyone who has the {holder} can read</h3>
      <ul className="sheet-list">
        {[...new Set(items)].map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </section>
  );
}
