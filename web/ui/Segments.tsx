import { ToggleButton, ToggleButtonGroup } from "react-aria-components";

interface SegmentsProps<Key extends string> {
  readonly label: string;
  readonly titles: Readonly<Record<Key, string>>;
  readonly chosen: Key;
  readonly onChoose: (key: Key) => void;
}

export function Segments<Key extends string>(props: SegmentsProps<Key>) {
  const { label, titles, chosen, onChoose } = props;
  return (
    <ToggleButtonGroup
      className="segments"
      aria-label={label}
      selectedKeys={[chosen]}
      disallowEmptySelection
    >
      {(Object.keys(titles) as Key[]).map((key) => (
        <ToggleButton key={key} id={key} onPress={() => onChoose(key)}>
          {titles[key]}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
