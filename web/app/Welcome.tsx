import "./welcome.css";
import { FileTrigger } from "react-aria-components";
import type { Opener } from "../opening/useOpening.ts";
import { EXAMPLES } from "../state/examples.ts";
import type { Action } from "../state/workbench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { ChoiceMenu } from "../ui/ChoiceMenu.tsx";

interface WelcomeProps {
  readonly opener: Opener;
  readonly onAction: (action: Action) => void;
}

/** The three ways in. It stands above the example that the page starts on. */
export function Welcome({ opener, onAction }: WelcomeProps) {
  const examples = EXAMPLES.map((example) => ({
    key: example.name,
    title: example.title,
    detail: example.summary,
    onChoose: () => opener.openExample(example),
  }));
  return (
    <nav className="welcome" aria-label="Ways to start">
      <div className="way own">
        <p>
          <strong>Does it survive fp16, fp8 or int4?</strong>
          <span className="muted">Drop a model, or paste its address.</span>
        </p>
        <FileTrigger allowsMultiple onSelect={(files) => opener.openFiles([...(files ?? [])])}>
          <SmallButton isPrimary>Your model…</SmallButton>
        </FileTrigger>
      </div>
      <div className="way">
        <p>
          <span className="muted">Or watch the example below.</span>
        </p>
        <ChoiceMenu label="More examples" choices={examples} isSmall />
      </div>
      <div className="way">
        <p>
          <span className="muted">Or learn why it happens.</span>
        </p>
        <SmallButton onPress={() => onAction({ type: "showIndex", isShown: true })}>
          Take a lesson
        </SmallButton>
      </div>
    </nav>
  );
}
