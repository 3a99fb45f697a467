import {
  Button,
  Header,
  Menu,
  MenuItem,
  MenuSection,
  MenuTrigger,
  Popover,
} from "react-aria-components";
import type { Bench } from "../bench/useBench.ts";
import { PANEL_TITLES, PANELS } from "../state/panels.ts";
import type { View } from "../state/workbench.ts";

const THEMES = { system: "As the system", light: "Light", dark: "Dark" };

export function ViewMenu({ bench }: { readonly bench: Bench }) {
  const { state, shows, setView } = bench;
  return (
    <MenuTrigger>
      <Button className="button opens-menu">View</Button>
      <Popover className="popover" placement="bottom end">
        <Menu className="menu">
          <MenuSection
            selectionMode="multiple"
            selectedKeys={PANELS.filter(shows)}
            onSelectionChange={(keys) =>
              setView({ putAway: PANELS.filter((panel) => keys !== "all" && !keys.has(panel)) })
            }
          >
            <Header className="menu-heading muted">Panels</Header>
            {PANELS.map((panel) => (
              <MenuItem key={panel} id={panel} className="menu-item ticked">
                {PANEL_TITLES[panel]}
              </MenuItem>
            ))}
          </MenuSection>
          <MenuSection selectionMode="single" selectedKeys={[state.view.theme]}>
            <Header className="menu-heading muted">Theme</Header>
            {Object.entries(THEMES).map(([name, title]) => (
              <MenuItem
                key={name}
                id={name}
                className="menu-item ticked"
                onAction={() => setView({ theme: name as View["theme"] })}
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
