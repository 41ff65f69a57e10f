import type { Values } from "./forms";
import type { LabGame } from "./games";

/** What a game's description cannot tell: which brains are worth meeting, and which rules might even them. */
const EXAMPLES: Record<string, Values> = {
  brawler: {
    a: "scripted:skill=1",
    b: "scripted:skill=0.1",
    against: "scripted:skill=0.1",
    strategies: "scripted:skill=1\nscripted:skill=0.5",
    vary: "hero.health=50..400",
    set: "mode=waves",
  },
  trainer: {
    strategies: "rival\nelite",
    vary: "battle.shields=0..3\nbattle.switch_clock=10000..90000",
  },
  rts: { strategies: "rush\nturtle\nboom", against: "turtle", require: "median:seconds=180..300\nlate=..0.3" },
  deathmatch: {
    brains: "random\nscripted:skill=3\nscripted:skill=5",
    strategies: "scripted:skill=3\nscripted:skill=4",
    vary: "player.health=20..200",
    set: "frag_limit=3",
  },
  dungeon: { strategies: "scripted\nbdi", vary: "sight=1..12\ntrap.most=4..60" },
};

/** The brains' options that `calibrate` can search. */
export function dialsOf({ brains }: LabGame): { brain: string; option: string }[] {
  return brains.flatMap(({ name, numbers }) => numbers.map((option) => ({ brain: name, option })));
}

/** What the forms hold at first: something worth running, as it stands. */
export function examples(game: LabGame): Values {
  const names = game.brains.map((brain) => brain.name).slice(0, 4);
  const usual = game.opponent;
  const dials = dialsOf(game);
  const dial = dials.find(({ brain }) => brain === usual) ?? dials.at(-1);
  const grid = JSON.stringify(names.slice(0, 2));
  return {
    brains: names.join("\n"),
    strategies: names.join("\n"),
    a: names[0] ?? "",
    b: usual,
    // A program's brain may fit only one seat, and so cannot meet itself.
    against: (game.command && names.find((name) => name !== dial?.brain)) || usual,
    tuned: dial?.brain ?? "",
    option: dial?.option ?? "",
    text: `game = "${game.name}"\n\n[[study]]\nseats = ["{brain}"]\nrepeats = 20\ngrid.brain = ${grid}\n`,
    seed: "1",
    series: "20",
    target: "0.6",
    generations: "6",
    ...EXAMPLES[game.name],
  };
}
