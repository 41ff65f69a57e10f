import type { JSX } from "preact";
import { type Live, useLive } from "./live";

export function Switch({ setting, label }: { setting: Live<boolean>; label: string }): JSX.Element {
  const isOn = useLive(setting);
  return (
    <button type="button" class="switch" role="switch" aria-checked={isOn} onClick={() => setting.set(!setting.value)}>
      {label}
    </button>
  );
}
