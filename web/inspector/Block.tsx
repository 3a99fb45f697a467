import "./block.css";
import type { AlignedBlock } from "../../wasm/api/types.ts";
import { blockLines, describeBlock } from "../../workspace/wording/devices.ts";

/** One step of a device's sum. Bits that fall off are struck through, so colour is not alone. */
export function Block({ block }: { readonly block: AlignedBlock }) {
  return (
    <div>
      <p>{describeBlock(block)}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it. */}
      <div className="aligned-block" tabIndex={0}>
        <table aria-label="One block of the sum">
          <tbody>
            {[...blockLines(block).entries()].map(([place, line]) => (
              <tr key={place} data-part={line.role}>
                <td className="aligned-bits">
                  {line.sign}
                  {line.kept}
                  {line.cut && <span className="aligned-bar" />}
                  {/^ */.exec(line.cut)}
                  {line.cut.trim() && <del>{line.cut.trim()}</del>}
                </td>
                <th scope="row">{line.label}</th>
                <td className="muted">{line.value}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
