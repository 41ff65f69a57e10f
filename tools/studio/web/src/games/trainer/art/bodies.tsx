import type { JSX } from "preact";
import type { Element } from "../../../generated/trainer";
import { INK } from "./palette";

export interface Coat {
  main: string;
  /** For limbs on the far side. */
  shade: string;
  belly: string;
  accent: string;
}

/** Drawn in a square of 200, facing right, on a floor at 185. */
export interface Body {
  parts: JSX.Element;
  /** Centre and radius. */
  head: [number, number, number];
  /** Whether the head is a ball of its own, or only where the face goes. */
  hasNeck: boolean;
  /** Where wings join. */
  back: [number, number];
}

export function Oval({
  at: [cx, cy],
  size: [rx, ry],
  fill,
  turn = 0,
  plain,
}: {
  at: [number, number];
  size: [number, number];
  fill: string;
  turn?: number;
  plain?: boolean;
}): JSX.Element {
  return (
    <ellipse
      cx={cx}
      cy={cy}
      rx={rx}
      ry={ry}
      fill={fill}
      stroke={plain ? "none" : undefined}
      transform={`rotate(${turn} ${cx} ${cy})`}
    />
  );
}

export function Limb({ path, width, fill }: { path: string; width: number; fill: string }): JSX.Element {
  return (
    <g fill="none">
      <path d={path} stroke={INK} stroke-width={width + 7} />
      <path d={path} style={{ stroke: fill }} stroke-width={width} />
    </g>
  );
}

/** `girth` is from -1 to 1. */
export const BODIES: Record<string, (coat: Coat, girth: number) => Body> = {
  blob: ({ main, shade, belly, accent }, girth) => ({
    head: [108, 112, 46],
    hasNeck: false,
    back: [62, 110],
    parts: (
      <>
        <Oval at={[38, 158]} size={[15, 13]} fill={accent} />
        <Oval at={[128, 178]} size={[19, 9]} fill={shade} />
        <Oval at={[158, 138]} size={[18, 9]} fill={shade} turn={-30} />
        <path
          d={`M${40 - girth * 8} 140C36 88 66 64 104 64S166 92 ${160 + girth * 6} 140C156 172 134 180 100 180S44 172 ${40 - girth * 8} 140Z`}
          fill={main}
        />
        <Oval at={[112, 160]} size={[32, 16]} fill={belly} plain />
        <Oval at={[76, 180]} size={[20, 9]} fill={main} />
        <Oval at={[62, 144]} size={[9, 16]} fill={main} turn={-25} />
      </>
    ),
  }),
  beast: ({ main, shade, belly, accent }, girth) => ({
    head: [132, 92, 40],
    hasNeck: true,
    back: [78, 118],
    parts: (
      <>
        <path
          d={
            girth > 0
              ? "M52 140C10 140 4 92 26 66C30 92 62 96 62 130Z"
              : "M50 142C20 146 10 120 18 96L6 92L30 68L38 100L30 98C28 118 38 126 54 126Z"
          }
          fill={accent}
        />
        <Limb path="M78 150L80 176" width={15} fill={shade} />
        <Limb path="M134 145L140 176" width={15} fill={shade} />
        <Oval at={[94, 138]} size={[52, 31 + girth * 5]} fill={main} turn={-6} />
        <Oval at={[122, 142]} size={[19, 18]} fill={belly} plain />
        <path
          d="M46 142C42 160 46 170 46 178Q46 186 58 186Q74 186 68 174L76 156M102 152L102 178Q102 186 114 186Q128 186 121 174L122 156"
          fill={main}
        />
        <path d="M66 115l5 13M82 110l4 14" style={{ stroke: shade }} stroke-width={6} />
      </>
    ),
  }),
  bird: ({ main, shade, belly, accent }, girth) => ({
    head: [118, 82, 37],
    hasNeck: true,
    back: [80, 124],
    parts: (
      <>
        <path d="M66 150L14 160L28 144L8 130L32 126L22 106L72 124Z" fill={accent} />
        <Limb path="M90 165V182h12M116 165V182h12" width={5} fill="#ffb347" />
        <Oval at={[100, 132]} size={[44 + girth * 5, 40]} fill={main} />
        <Oval at={[116, 142]} size={[23, 25]} fill={belly} plain />
        <path d="M98 118C104 150 76 160 44 152L56 144L42 134C60 130 72 108 98 118Z" fill={shade} />
      </>
    ),
  }),
  fish: ({ main, shade, belly, accent }, girth) => ({
    head: [128, 114, 42],
    hasNeck: false,
    back: [84, 96],
    parts: (
      <>
        <path d="M56 120L10 80Q26 120 10 156ZM66 96Q62 56 104 76ZM84 152Q78 182 112 160Z" fill={accent} />
        <path d={`M42 120C70 ${68 - girth * 6} 178 52 178 120C178 176 76 ${172 + girth * 6} 42 120Z`} fill={main} />
        <path d="M84 148Q130 134 168 140Q140 172 84 148Z" fill={belly} stroke="none" />
        <path d="M68 108q8 7 0 14M80 98q8 7 0 14" fill="none" style={{ stroke: shade }} />
        <path d="M102 128Q80 118 72 142Q94 150 102 128Z" fill={accent} />
      </>
    ),
  }),
  serpent: ({ main, belly, accent }, girth) => ({
    head: [128, 70, 37],
    hasNeck: true,
    back: [98, 112],
    parts: (
      <>
        <path
          d="M34 132L8 112L30 92L46 116ZM104 92L80 98L100 112L86 126L110 132ZM70 154L76 134L92 154Z"
          fill={accent}
        />
        <Limb path="M34 122Q26 168 66 170" width={17} fill={main} />
        <Limb path="M64 168H112C152 168 146 132 124 118Q112 106 122 84" width={31 + girth * 3} fill={main} />
        <path
          d="M78 177H114C158 174 156 130 132 112"
          fill="none"
          style={{ stroke: belly }}
          stroke-width={10}
          stroke-dasharray="9 13"
        />
      </>
    ),
  }),
  bug: ({ main, shade, belly, accent }, girth) => ({
    head: [136, 118, 35],
    hasNeck: true,
    back: [84, 112],
    parts: (
      <>
        <Limb
          path="M56 150L38 166L40 184M84 154L76 170L82 184M110 152L116 168L112 184M140 148L160 162L160 182"
          width={5}
          fill={shade}
        />
        <Oval at={[80, 142]} size={[50, 20]} fill={belly} />
        <path d={`M22 142C20 ${78 - girth * 10} 126 ${72 - girth * 10} 126 138Q76 156 22 142Z`} fill={accent} />
        <Oval at={[52, 124]} size={[9, 8]} fill={main} plain />
        <Oval at={[78, 108]} size={[10, 7]} fill={main} plain />
        <Oval at={[82, 133]} size={[7, 7]} fill={main} plain />
      </>
    ),
  }),
  golem: ({ main, shade, belly, accent }, girth) => ({
    head: [108, 74, 35],
    hasNeck: true,
    back: [68, 100],
    parts: (
      <>
        <Limb path="M138 110L162 132" width={19} fill={shade} />
        <Oval at={[168, 142]} size={[19, 18]} fill={accent} />
        <Limb path="M78 160V174M122 160V174" width={25} fill={shade} />
        <path d={`M52 108Q56 86 100 86T150 108L${140 + girth * 6} 156Q100 180 ${60 - girth * 6} 156Z`} fill={main} />
        <Oval at={[106, 138]} size={[25, 21]} fill={belly} plain />
        <Limb path="M58 110L38 136" width={21} fill={main} />
        <Oval at={[38, 150]} size={[21, 20]} fill={accent} />
        <path d="M36 160v8M46 158v8" />
      </>
    ),
  }),
  sprout: ({ main, shade, belly, accent }, girth) => ({
    head: [104, 102, 42],
    hasNeck: true,
    back: [70, 128],
    parts: (
      <>
        <Limb path="M88 166L82 182M114 166L122 182" width={10} fill={shade} />
        <path d="M76 142Q40 150 26 118Q60 110 76 142ZM128 142Q166 146 176 112Q142 110 128 142Z" fill={accent} />
        <path
          d={`M80 126L${62 - girth * 6} 168L82 162L92 176L104 164L118 176L126 162L${142 + girth * 6} 168L126 126Z`}
          fill={belly}
        />
        <Oval at={[104, 146]} size={[16, 7]} fill={main} plain />
      </>
    ),
  }),
  wisp: ({ main, shade, belly }, girth) => ({
    head: [112, 94, 44],
    hasNeck: false,
    back: [72, 96],
    parts: (
      <>
        <Oval at={[166, 120]} size={[16, 9]} fill={shade} turn={-35} />
        <path
          d={`M60 98C58 32 164 32 162 98C162 126 154 150 ${146 + girth * 5} 168L126 154L110 174L92 154L66 172L62 152L${26 - girth * 6} 152C50 138 60 122 60 98Z`}
          fill={main}
        />
        <Oval at={[116, 138]} size={[22, 10]} fill={belly} plain />
        <Oval at={[72, 124]} size={[15, 8]} fill={main} turn={35} />
      </>
    ),
  }),
};

/** The body of a species whose data names none. */
export const USUAL_BODY: Partial<Record<Element, string>> = {
  bug: "bug",
  dragon: "serpent",
  fairy: "blob",
  fighting: "golem",
  flying: "bird",
  ghost: "wisp",
  grass: "sprout",
  poison: "serpent",
  psychic: "wisp",
  rock: "golem",
  steel: "golem",
  water: "fish",
  normal: "blob",
};
