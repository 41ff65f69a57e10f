import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Controls } from "./controls";
import { portrait } from "./figures/portraits";

const INTRO_MILLISECONDS = 11000;

export function Intro({ controls, done }: { controls: Controls; done(): void }): JSX.Element {
  useLayoutEffect(() => {
    const timer = setTimeout(done, INTRO_MILLISECONDS);
    const unwatch = controls.presses.watch(done);
    return () => {
      clearTimeout(timer);
      unwatch();
    };
  }, []);
  const panels = [
    [
      "1974. Johnny Thunder takes the title, and opens a gym with Foxy Mae.",
      portrait("hero", "fierce"),
      portrait("partner", "glad"),
    ],
    ["Colossus, who lost it, has not been invited to the opening.", portrait("boss", "fierce")],
    [
      "He sends his regards: “Wreck the place. And bring me the girl!”",
      portrait("standard", "fierce"),
      portrait("heavy", "fierce"),
    ],
  ];
  return (
    <section class="screen intro" aria-label="Intro" onPointerUp={done}>
      <div class="panels">
        {panels.map(([caption, ...faces]) => (
          <figure key={caption}>
            <figcaption>{caption}</figcaption>
            <div>
              {faces.map((face) => (
                <img key={face} alt="" src={face} />
              ))}
            </div>
          </figure>
        ))}
      </div>
      <p>Press any key</p>
    </section>
  );
}

export function Instructions(): JSX.Element {
  const controls = [
    ["Move", "arrows or WASD", "", "stick or d-pad"],
    ["Attack", "J or Z", "left button", "X or B"],
    ["Jump", "K, X or Space", "right button", "A"],
    ["Pause", "Esc", "", "Start"],
  ];
  const moves = [
    ["Attack, again and again", "Land four blows to knock him flat."],
    ["Jump, then attack", "A flying kick, which no guard stops."],
    ["Hold attack, let go", "A shock wave, once the blue bar is full."],
    ["Attack by a bottle", "Drink it. Foxy throws them when you are hurt."],
    ["Out cold? Mash attack", "Wake before they carry Foxy off. Any hit frees her."],
  ];
  return (
    <div class="instructions">
      <h2>How to fight</h2>
      <Rows rows={[["", "Keyboard", "Mouse", "Gamepad"], ...controls]} />
      <Rows rows={moves} />
    </div>
  );
}

function Rows({ rows }: { rows: string[][] }): JSX.Element {
  return (
    <table>
      {rows.map(([name, ...cells]) => (
        <tr key={name}>
          <th>{name}</th>
          {cells.map((cell) => (name ? <td key={cell}>{cell}</td> : <th key={cell}>{cell}</th>))}
        </tr>
      ))}
    </table>
  );
}
