import { useCallback, useEffect, useState } from "react";
import type { Tensor } from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import { SmallButton } from "../ui/buttons.tsx";
import type { Wave } from "../workers/rendering.ts";
import type { Service } from "../workers/service.ts";
import { useAnswer } from "../workers/useAnswer.ts";

/** In hertz. A model's file does not say its own. */
const RATES = [8000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];

/** Plays a wave until it ends or is replaced. `peak` is the reference's. */
function usePlayer(rate: number, peak: number) {
  const [playing, setPlaying] = useState<Wave | null>(null);
  useEffect(() => {
    if (!playing) {
      return undefined;
    }
    const context = new AudioContext();
    const buffer = new AudioBuffer({ length: playing.samples.length, sampleRate: rate });
    // A column that has blown up must be no louder than the reference, nor that than full scale.
    const limited = (sample: number) => Math.max(-peak, Math.min(peak, sample)) / Math.max(1, peak);
    buffer.copyToChannel(playing.samples.map(limited), 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.onended = () => setPlaying(null);
    source.connect(context.destination);
    source.start();
    return () => {
      source.onended = null;
      context.close();
    };
  }, [playing, rate, peak]);
  return [playing, setPlaying] as const;
}

function Envelope({ wave: { envelope }, peak }: { readonly wave: Wave; readonly peak: number }) {
  const height = (sample: number) => Math.max(-1, Math.min(1, -sample / (peak || 1)));
  const strokes = envelope.map(([least, most], at) =>
    Number.isNaN(least) ? "" : `M${at} ${height(least) + 0.01}V${height(most) - 0.01}`,
  );
  const losses = envelope.map(([least], at) => (Number.isNaN(least) ? `M${at} -1V1` : ""));
  return (
    <svg viewBox={`0 -1 ${envelope.length} 2`} preserveAspectRatio="none" aria-hidden="true">
      <path d={strokes.join("")} />
      <path className="lost" d={losses.join("")} />
    </svg>
  );
}

interface WavesProps {
  readonly title: string;
  readonly tensor: Tensor;
  readonly reference: Tensor;
}

export function Waves({ title, tensor, reference }: WavesProps) {
  const [rate, setRate] = useState(22_050);
  const waves = useAnswer(
    useCallback((core: Service) => core.waves(tensor, reference), [tensor, reference]),
  );
  const [playing, play] = usePlayer(rate, waves?.reference.peak ?? 0);
  if (!waves) {
    return null;
  }
  const rows = [
    { name: "float64", wave: waves.reference, peak: waves.reference.peak },
    { name: title, wave: waves.value, peak: waves.reference.peak },
    { name: "Difference", wave: waves.difference, peak: waves.difference.peak },
  ];
  return (
    <div className="waves">
      {[...rows.entries()].map(([place, { name, wave, peak }]) => (
        <figure key={place} className="wave">
          <figcaption>
            <strong className="clipped">{name}</strong>{" "}
            <span className="muted">
              {wave.envelope.some(([least]) => Number.isNaN(least))
                ? "NaN or ∞, in red"
                : `peak ${errorText(wave.peak)}`}
            </span>
          </figcaption>
          <SmallButton
            aria-label={`${wave === playing ? "Stop" : "Play"} ${name}`}
            onPress={() => play(wave === playing ? null : wave)}
          >
            {wave === playing ? "Stop" : "Play"}
          </SmallButton>
          <Envelope wave={wave} peak={peak} />
        </figure>
      ))}
      <label className="muted">
        The difference is drawn to its own scale. Play at{" "}
        <select value={rate} onChange={({ target }) => setRate(Number(target.value))}>
          {RATES.map((each) => (
            <option key={each} value={each}>
              {grouped(each)} Hz
            </option>
          ))}
        </select>
      </label>
    </div>
  );
}
