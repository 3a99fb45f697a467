import {
  Button,
  Header,
  Menu,
  MenuItem,
  MenuSection,
  MenuTrigger,
  Popover,
} from "react-aria-components";
import type { Panel, View } from "../state/workbench.ts";

const PANELS: readonly (readonly [Panel, string])[] = [
  ["model", "Graph and source"],
  ["errors", "Error through the graph"],
  ["range", "Range"],
  ["inspector", "Inspector"],
];

const THEMES: readonly (readonly [View["theme"], string])[] = [
  ["system", "As the system"],
  ["light", "Light"],
  ["dark", "Dark"],
];

interface ViewMenuProps {
  readonly view: View;
  readonly onChange: (view: Partial<View>) => void;
}

export function ViewMenu({ view: { putAway, theme }, onChange }: ViewMenuProps) {
  const panels = PANELS.map(([panel]) => panel);
  return (
    <MenuTrigger>
      <Button className="button opens-menu">View</Button>
      <Popover className="popover" placement="bottom end">
        <Menu className="menu">
          <MenuSection
            selectionMode="multiple"
            selectedKeys={panels.filter((panel) => !putAway.includes(panel))}
            onSelectionChange={(keys) =>
              onChange({ putAway: panels.filter((panel) => keys !== "all" && !keys.has(panel)) })
            }
          >
            <Header className="menu-heading muted">Panels</Header>
            {PANELS.map(([panel, title]) => (
              <MenuItem key={panel} id={panel} className="menu-item ticked">
                {title}
              </MenuItem>
            ))}
          </MenuSection>
          <MenuSection selectionMode="single" selectedKeys={[theme]}>
            <Header className="menu-heading muted">Theme</Header>
            {THEMES.map(([name, title]) => (
              <MenuItem
                key={name}
                id={name}
                className="menu-item ticked"
                onAction={() => onChange({ theme: name })}
              >
                {title}
              </MenuItem>
            ))}
          </MenuSection>
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
