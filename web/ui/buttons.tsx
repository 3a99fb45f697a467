import { type ButtonProps, Button as Unstyled } from "react-aria-components";

interface StyledProps extends Omit<ButtonProps, "className"> {
  readonly isPrimary?: boolean;
}

export function Button({ isPrimary, ...props }: StyledProps) {
  return <Unstyled className={isPrimary ? "button primary" : "button"} {...props} />;
}

export function SmallButton({ isPrimary, ...props }: StyledProps) {
  return <Unstyled className={isPrimary ? "button small primary" : "button small"} {...props} />;
}
