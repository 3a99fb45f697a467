import { Button, Menu, MenuItem, MenuTrigger, Popover, Text } from "react-aria-components";

export interface Choice {
  readonly key: string | number;
  readonly title: string;
  readonly detail?: string;
  readonly onChoose: () => void;
}

interface ChoiceMenuProps {
  readonly label: string;
  readonly choices: readonly Choice[];
  readonly isSmall?: boolean;
}

export function ChoiceMenu({ label, choices, isSmall }: ChoiceMenuProps) {
  return (
    <MenuTrigger>
      <Button className={`button opens-menu${isSmall ? " small" : ""}`}>{label}</Button>
      <Popover className="popover" placement="bottom end">
        <Menu className="menu">
          {choices.map(({ key, title, detail, onChoose }) => (
            <MenuItem
              key={key}
              id={key}
              className="menu-item"
              textValue={title}
              onAction={onChoose}
            >
              <Text slot="label">{title}</Text>
              {detail && (
                <Text slot="description" className="muted">
                  {detail}
                </Text>
              )}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
