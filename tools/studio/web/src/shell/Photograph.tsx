import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

type Take = () => string | undefined;

const taken = new Map<Take, string | undefined>();

/** A picture that is slow to make. `take` returns its address, and is called once, after the page has been drawn. */
export function Photograph({ take, label }: { take: Take; label: string }): JSX.Element {
  const [address, setAddress] = useState(taken.get(take));
  useEffect(() => {
    if (!taken.has(take)) taken.set(take, take());
    setAddress(taken.get(take));
  }, []);
  return <div role="img" aria-label={label} style={address && { background: `url(${address}) center / cover` }} />;
}
