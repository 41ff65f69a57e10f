import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Kind } from "../../../generated/trainer";
import { BODIES, type Coat, Oval, USUAL_BODY } from "./bodies";
import { MARKS } from "./marks";
import { COLOURS, CREAM, genes, INK, mix } from "./palette";

const MOUTHS = ["M2 16Q11 26 20 16", "M0 15Q11 34 22 15Z", "M1 17q5 6 10 0q5 6 10 0", "M1 20Q11 14 22 18l-4 7l-4-8"];

/** A species, drawn from its name, types and shape. It faces right. */
export function Creature({ kind }: { kind: Kind }): JSX.Element {
  return useMemo(() => draw(kind), [kind.key]);
}

function draw({ key, shape, types, isShadow }: Kind): JSX.Element {
  const gene = genes(key.replace("_shadow", ""));
  const [first = "normal", second] = types;
  const main = mix(mix(COLOURS[first], `hsl(${Math.round(gene() * 360)} 80% 65%)`, 16), "#3b1466", isShadow ? 40 : 0);
  const coat: Coat = {
    main,
    shade: mix(main, INK, 22),
    belly: mix(main, CREAM, 65),
    accent: second ? COLOURS[second] : mix(main, gene() < 0.5 ? CREAM : "#d03a2a", 45),
  };
  const usual = USUAL_BODY[gene() < 0.6 ? first : (second ?? "none")] ?? "beast";
  const name = shape && Object.hasOwn(BODIES, shape) ? shape : usual;
  const body = BODIES[name]?.(coat, gene() * 2 - 1);
  const [x, y, radius] = body?.head ?? [0, 0, 0];
  const onHead = `translate(${x} ${y}) scale(${radius / 40})`;
  // Two crests would hide each other, so the second type shows behind the head only if the first does not.
  const crest = second && gene() < 0.5 ? second : first;
  const hasWings = types.includes("flying") && name !== "bird";
  return (
    <svg
      class="creature"
      viewBox="0 -14 200 206"
      aria-hidden="true"
      stroke={INK}
      stroke-width="3.5"
      stroke-linejoin="round"
      stroke-linecap="round"
    >
      {hasWings && (
        <path
          transform={`translate(${body?.back.join(" ")})`}
          d="M8 6C0-40-30-58-66-56L-52-38L-66-30L-46-18L-54-6Z"
          fill={CREAM}
        />
      )}
      <path
        transform={onHead}
        d={MARKS[crest][0]}
        fill={
          crest === first
            ? mix(COLOURS[first], crest === "fire" ? "#ffe14a" : INK, crest === "fire" ? 60 : 14)
            : coat.accent
        }
      />
      {body?.parts}
      <g transform={onHead}>
        {body?.hasNeck && <Oval at={[0, 0]} size={[42, 38]} fill={main} />}
        <Oval at={[-18, -22]} size={[11, 5]} turn={-35} fill="#ffffff66" plain />
        {types.map((type) => (
          <path key={type} d={MARKS[type][1]} fill={type === first ? coat.belly : coat.accent} stroke-width="2.5" />
        ))}
        <Face
          gene={gene}
          isFierce={types.some((type) => ["dark", "dragon", "fighting", "steel", "poison"].includes(type))}
          hasBeak={name === "bird"}
          iris={isShadow ? "#e0213c" : INK}
        />
      </g>
    </svg>
  );
}

function Face({
  gene,
  isFierce,
  hasBeak,
  iris,
}: {
  gene: () => number;
  isFierce: boolean;
  hasBeak: boolean;
  iris: string;
}): JSX.Element {
  const [size, isSleepy, mouth] = [8 + gene() * 3.5, gene() < 0.2, MOUTHS[Math.floor(gene() * MOUTHS.length)]];
  return (
    <g stroke-width="2.8">
      {[-6, 26].map((x, side) => (
        <g key={x} transform={`translate(${x} -1)`}>
          <Oval at={[0, 0]} size={[size - side, size + 1.5]} fill="#fff" />
          <Oval at={[2, 0.5]} size={[size * 0.55, size * 0.72]} fill={iris} plain />
          <Oval at={[3.5, -3]} size={[2.2, 2.2]} fill="#fff" plain />
          {(isFierce || isSleepy) && (
            <path
              d={isFierce ? `M-11 ${side ? -8 : -16}L11 ${side ? -16 : -8}` : `M${-size} -6H${size}`}
              stroke-width="5"
            />
          )}
        </g>
      ))}
      {!isFierce && <Oval at={[-18, 15]} size={[7, 4]} fill="#ff5f7f77" plain />}
      {hasBeak ? (
        <path d="M4 12Q18 4 44 18Q20 32 4 12Z" fill="#ffb347" />
      ) : (
        <path d={mouth} fill={mouth?.endsWith("Z") ? "#b8324f" : "none"} />
      )}
    </g>
  );
}
