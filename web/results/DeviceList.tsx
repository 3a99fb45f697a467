import "./devices.css";
import { Button } from "react-aria-components";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";

interface DeviceListProps {
  readonly isTaken: (plan: string) => boolean;
  readonly onChoose: (plan: string) => void;
}

const listDevices = (core: Service) => core.devices();

export function DeviceList({ isTaken, onChoose }: DeviceListProps) {
  const devices = useAnswer(listDevices) ?? [];
  return (
    <>
      <p className="muted">
        Products are summed as the GPU’s matrix unit sums them. A library that splits or reorders a
        sum gives other bits.
      </p>
      <ul aria-label="Devices" className="device-list">
        {devices.map(({ name, title, description, offers }) => (
          <li key={name}>
            <strong>{title}</strong> <span className="muted">{description}</span>
            <div className="chips">
              {offers.map(({ label, plan, measured }) => (
                <Button
                  key={plan}
                  className="button small"
                  aria-label={`${label} on ${title}${measured ? "" : ", never measured"}`}
                  isDisabled={isTaken(plan)}
                  onPress={() => onChoose(plan)}
                >
                  {label}
                  {!measured && "*"}
                </Button>
              ))}
            </div>
          </li>
        ))}
      </ul>
      <p className="muted">* From a published model, and never measured on the hardware.</p>
    </>
  );
}
